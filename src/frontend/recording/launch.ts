/** Records a launch, with what later updates may do to it. */
import { CLError } from '../../common/error';
import type { NDRange } from '../../common/size3';
import type { CommandBuffer } from '../../objects/command-buffer';
import type { Queue } from '../../objects/command-queue';
import type { Kernel } from '../../objects/kernel';
import { MutableCommand } from '../../objects/mutable-command';
import type { Step } from '../../objects/recording';
import { MUTABLE_DISPATCH_FIELDS } from '../../spec/command-buffers';
import { CL } from '../../spec/constants';
import { groupCountOf } from '../../validation/command-buffer';
import { requireSameContext } from '../../validation/common';
import { requireBuiltFor, validateRange } from '../../validation/launch';
import { decodeRange, launchWork } from '../commands/launch';
import { decodeFlags, decodeProperties, type Given, isNull, propertyListOf } from '../decode/values';
import { validateSyncPoints } from './record';

export function recordLaunch(
  buffer: CommandBuffer,
  kernel: Kernel,
  given: Given<'properties' | 'dimensions' | 'offset' | 'global' | 'local' | 'syncPoints'>,
): { syncPoint: number; command: MutableCommand } {
  const { fields, asserts, propertyList } = decodeLaunchProperties(given.properties);
  const range = decodeRange(kernel, given.dimensions, given.offset, given.global, given.local);
  const localIsGiven = !isNull(given.local);
  const boundsGroups = asserts || buffer.settings.boundsGroups;
  if (boundsGroups && !localIsGiven) {
    throw new CLError(
      'CL_INVALID_VALUE',
      'local is null, but CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR needs a local size',
    );
  }
  const mayLackArguments =
    buffer.settings.mutable && ((fields ?? 0) & CL.MUTABLE_DISPATCH_ARGUMENTS_KHR) !== 0;
  const step = launchStep(buffer.queue, kernel, range, mayLackArguments);
  validateSyncPoints(buffer, given.syncPoints);

  const { syncPoint, position } = buffer.record(step);
  const settings = {
    updatableFields: fields ?? MUTABLE_DISPATCH_FIELDS,
    maxGroups: boundsGroups ? groupCountOf(range) : Infinity,
    propertyList,
  };
  const state = { bindings: kernel.takeBindings(), range, localIsGiven };
  return { syncPoint, command: new MutableCommand(buffer, position, kernel, settings, state) };
}

/** Validates a launch with the kernel's present arguments. Even an empty range keeps them, for a later update. */
export function launchStep(queue: Queue, kernel: Kernel, range: NDRange, mayLackArguments: boolean): Step {
  const { arguments: values, objects: uses } = kernel.takeBindings();
  if (!mayLackArguments || !values.includes(undefined)) {
    return { command: launchWork(CL.COMMAND_NDRANGE_KERNEL, queue, kernel, range).command, uses };
  }
  requireSameContext(queue.context, kernel, 'kernel');
  validateRange(kernel, queue.device, requireBuiltFor(kernel, queue.device), range);
  return { command: null, uses };
}

/** Whether the value of a property asks for CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR. */
export function decodeAsserts(value: unknown, name: string): boolean {
  return decodeFlags(value, name, CL.MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR) !== 0;
}

function decodeLaunchProperties(value: unknown) {
  const fieldsKey = CL.MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR;
  const properties = decodeProperties(
    value,
    [fieldsKey, CL.MUTABLE_DISPATCH_ASSERTS_KHR],
    'CL_INVALID_VALUE',
  );
  return {
    fields: properties?.has(fieldsKey)
      ? decodeFlags(
          properties.get(fieldsKey),
          'CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR',
          MUTABLE_DISPATCH_FIELDS,
        )
      : null,
    asserts: decodeAsserts(
      properties?.get(CL.MUTABLE_DISPATCH_ASSERTS_KHR),
      'CL_MUTABLE_DISPATCH_ASSERTS_KHR',
    ),
    propertyList: propertyListOf(properties),
  };
}
