/** Updates recorded launches: all of them, or none. */
import { CLError } from '../../common/error';
import type { NDRange } from '../../common/size3';
import type { CommandBuffer } from '../../objects/command-buffer';
import type { Kernel } from '../../objects/kernel';
import { type LaunchState, MutableCommand } from '../../objects/mutable-command';
import type { Step } from '../../objects/recording';
import {
  requireCommandOf,
  requireSameDimensions,
  requireUpdatable,
  requireUpdatableField,
  validateNewRange,
} from '../../validation/command-buffer';
import type { Given } from '../commands/enqueue';
import { ArgumentTypeError } from '../decode/argument-error';
import { decodeHandle } from '../decode/handles';
import { decodeArray, decodeUint, isNull, type Nullable } from '../decode/values';
import { decodeChangedRange } from '../launch-work';
import { launchStep } from './launch';
import { decodeCommandBuffer } from './record';

/** Sets one thing, as a `clSetKernel*` call would. */
type KernelChange = (kernel: Kernel) => void;

/** One config, whichever way an API spells it. */
export interface LaunchChanges extends Given<'command' | 'workDim' | 'offset' | 'global' | 'local'> {
  readonly arguments: readonly KernelChange[];
  readonly execInfo: readonly KernelChange[];
}

interface Draft {
  readonly state: LaunchState;
  readonly step: Step;
}

export function updateLaunches<Config>(
  commandBuffer: unknown,
  configs: Nullable<readonly Config[]>,
  changesOf: (config: Config) => LaunchChanges,
): void {
  const buffer = decodeCommandBuffer(commandBuffer);
  requireUpdatable(buffer);
  const list = isNull(configs) ? [] : (decodeArray(configs, 'configs') as readonly Config[]);
  const drafts = new Map<MutableCommand, Draft>();
  for (let at = 0; at < list.length; at++) {
    try {
      const changes = changesOf(decodeStruct(list[at]!, 'the config'));
      const command = decodeHandle(changes.command, MutableCommand, 'command');
      requireCommandOf(buffer, command);
      drafts.set(command, draft(command, (drafts.get(command) ?? command).state, changes));
    } catch (error) {
      throw error instanceof CLError ? new CLError(error.code, `in configs[${at}], ${error.reason}`) : error;
    }
  }
  commit(buffer, drafts);
}

/** A change for each struct of a config's list. NULL counts as empty. */
export function changesFor<Struct>(
  list: Nullable<readonly Struct[]>,
  name: string,
  set: (kernel: Kernel, struct: Struct) => void,
): KernelChange[] {
  const changes: KernelChange[] = [];
  if (isNull(list)) return changes;
  for (const item of decodeArray(list, name)) {
    const struct = decodeStruct(item as Struct, `an item of ${name}`);
    changes.push((kernel) => set(kernel, struct));
  }
  return changes;
}

function decodeStruct<Struct>(value: Struct, name: string): Struct {
  if (typeof value === 'object' && value !== null) return value;
  throw new ArgumentTypeError('CL_INVALID_VALUE', name, 'object', value, 'an object');
}

function draft(command: MutableCommand, earlier: LaunchState, changes: LaunchChanges): Draft {
  const { kernel, buffer } = command;
  requireSameDimensions(earlier.range, decodeUint(changes.workDim ?? 0, 'workDim'));
  const range = rangeAfter(command, earlier.range, changes);
  if (changes.arguments.length > 0) requireUpdatableField(command, 'MUTABLE_DISPATCH_ARGUMENTS_KHR');
  if (changes.execInfo.length > 0) requireUpdatableField(command, 'MUTABLE_DISPATCH_EXEC_INFO_KHR');

  return kernel.withBindings(earlier.bindings, () => {
    for (const change of changes.arguments) change(kernel);
    for (const change of changes.execInfo) change(kernel);
    const step = launchStep(buffer.queue, kernel, range, true);
    if (range !== earlier.range) validateNewRange(command, range);
    const localIsGiven = earlier.localIsGiven || !isNull(changes.local);
    return { step, state: { bindings: kernel.takeBindings(), range, localIsGiven } };
  });
}

function rangeAfter(
  command: MutableCommand,
  range: NDRange,
  { offset, global, local }: LaunchChanges,
): NDRange {
  if (isNull(offset) && isNull(global) && isNull(local)) return range;
  if (!isNull(offset)) requireUpdatableField(command, 'MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR');
  if (!isNull(global)) requireUpdatableField(command, 'MUTABLE_DISPATCH_GLOBAL_SIZE_KHR');
  if (!isNull(local)) requireUpdatableField(command, 'MUTABLE_DISPATCH_LOCAL_SIZE_KHR');
  return decodeChangedRange(range, offset, global, local);
}

/** An object may pass from one launch to another, so no old step lets go before all new ones hold. */
function commit({ recording }: CommandBuffer, drafts: ReadonlyMap<MutableCommand, Draft>): void {
  const replaced: Step[] = [];
  for (const [command, { state, step }] of drafts) {
    command.state = state;
    replaced.push(recording.replace(command.position, step));
  }
  for (const step of replaced) recording.letGo(step);
}
