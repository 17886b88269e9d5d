import { CLError } from '../common/error';
import type { Queue } from '../objects/command-queue';
import type { Context } from '../objects/context';
import type { Device } from '../objects/device';
import { describeConstant } from '../spec/constant-names';
import { CL } from '../spec/constants';
import { queueHintExtensions } from '../spec/extensions';

export const HOST_QUEUE_BITS = CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL.QUEUE_PROFILING_ENABLE;
export const QUEUE_BITS = HOST_QUEUE_BITS | CL.QUEUE_ON_DEVICE | CL.QUEUE_ON_DEVICE_DEFAULT;

/** The priority hint and the throttle hint use the same values. */
const HINT_LEVELS: readonly number[] = [
  CL.QUEUE_PRIORITY_HIGH_KHR,
  CL.QUEUE_PRIORITY_MED_KHR,
  CL.QUEUE_PRIORITY_LOW_KHR,
];

/** The properties that extensions of this device add to a queue. */
export function queueHintKeys(device: Device): number[] {
  return [...queueHintExtensions].flatMap(([key, extension]) =>
    device.hasExtension(extension) ? [key] : [],
  );
}

export function validateQueueHints(hints: ReadonlyMap<number, number>, properties: number): void {
  for (const [key, level] of hints) {
    const name = describeConstant(key);
    if (!HINT_LEVELS.includes(level))
      throw new CLError(
        'CL_INVALID_VALUE',
        `${name} is ${level}, but must be high (1), medium (2) or low (4)`,
      );
    if (properties & CL.QUEUE_ON_DEVICE)
      throw new CLError('CL_INVALID_QUEUE_PROPERTIES', `a queue on the device cannot have ${name}`);
  }
}

export function validateQueueProperties(device: Device, properties: number, size: number | null): void {
  if (properties & CL.QUEUE_ON_DEVICE) {
    validateDeviceQueue(device, properties, size);
    return;
  }
  if (properties & CL.QUEUE_ON_DEVICE_DEFAULT) {
    throw new CLError('CL_INVALID_VALUE', 'CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE');
  }
  if (size !== null) throw new CLError('CL_INVALID_VALUE', 'CL_QUEUE_SIZE needs CL_QUEUE_ON_DEVICE');
  requireSupportedBits(properties, device.info.DEVICE_QUEUE_PROPERTIES);
}

function validateDeviceQueue(device: Device, properties: number, size: number | null): void {
  const { DEVICE_QUEUE_ON_DEVICE_PROPERTIES: supported, DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: largest } =
    device.info;
  if (!(properties & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
    throw new CLError('CL_INVALID_VALUE', 'CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE');
  }
  if (supported === 0)
    throw new CLError('CL_INVALID_QUEUE_PROPERTIES', 'the device has no queues of its own');
  requireSupportedBits(properties & HOST_QUEUE_BITS, supported);
  if (size !== null && size > largest) {
    throw new CLError('CL_INVALID_VALUE', `CL_QUEUE_SIZE is ${size}, but the limit is ${largest}`);
  }
}

function requireSupportedBits(properties: number, supported: number): void {
  const missing = properties & ~supported;
  if (missing === 0) return;
  const feature = missing & CL.QUEUE_PROFILING_ENABLE ? 'profiling' : 'out-of-order queues';
  throw new CLError('CL_INVALID_QUEUE_PROPERTIES', `the device does not support ${feature}`);
}

export function requireReplaceableDefaultQueue(device: Device): void {
  if (device.info.DEVICE_DEVICE_ENQUEUE_CAPABILITIES & CL.DEVICE_QUEUE_REPLACEABLE_DEFAULT) return;
  throw new CLError('CL_INVALID_OPERATION', 'the device has no replaceable default queue');
}

export function requireQueueOnDevice(context: Context, device: Device, queue: Queue): void {
  if (queue.onDevice && queue.context === context && queue.device === device) return;
  throw new CLError('CL_INVALID_COMMAND_QUEUE', 'queue is not a queue on this device in this context');
}
