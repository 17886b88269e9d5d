import type { BackendContext } from '../backends/backend';
import type { Queue } from './command-queue';
import type { Device } from './device';
import { CLObject } from './object';
import type { Platform } from './platform';
import { MirrorSet } from './queue/mirror-set';
import { RoomWaiters } from './queue/room';

export class Context extends CLObject<'context'> {
  static readonly kind = { name: 'context', label: 'CLContext', invalid: 'CL_INVALID_CONTEXT' } as const;
  readonly backend: BackendContext;
  /** Null if no device shares the host's memory. */
  readonly mirrors: MirrorSet | null;
  readonly roomWaiters = new RoomWaiters();
  private readonly defaultDeviceQueues = new Map<Device, Queue>();

  /** @param properties As the user gave them, with the closing 0; empty for none. */
  constructor(
    readonly platform: Platform,
    readonly devices: readonly Device[],
    readonly properties: readonly (number | Platform)[],
  ) {
    const backend = platform.backend.createContext(devices.map((device) => device.backend));
    super(Context.kind, backend, devices);
    this.backend = backend;
    this.mirrors = devices.some((device) => device.sharesHostMemory) ? new MirrorSet() : null;
  }

  setDefaultDeviceQueue(queue: Queue): void {
    this.defaultDeviceQueues.set(queue.device, queue);
  }

  defaultDeviceQueue(device: Device): Queue | null {
    const queue = this.defaultDeviceQueues.get(device);
    return queue && !queue.destroyed ? queue : null;
  }
}
