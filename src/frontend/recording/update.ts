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
import { decodeChangedRange } from '../commands/launch';
import { decodeHandle } from '../decode/handles';
import {
  decodeArray,
  decodeRecord,
  decodeUint,
  type Given,
  isNull,
  type Nullable,
  requireKnownFields,
} from '../decode/values';
import { ArgumentLists, launchWith, withArguments } from './argument-lists';
import { launchStep } from './launch';
import { decodeCommandBuffer } from './record';

/** One config, whichever way an API spells it. The structs in its three lists are the API's own. */
export type LaunchChanges = Partial<
  Given<'command' | 'args' | 'svmArgs' | 'execInfo' | 'workDim' | 'globalOffset' | 'globalSize' | 'localSize'>
>;

/** How an API spells configs. Each setter does for one struct what its `clSetKernel*` call would. */
export interface ConfigFormat<Config> {
  readonly fields: readonly (keyof Config & string)[];
  changesOf(config: Config): LaunchChanges;
  setArgument(kernel: Kernel, struct: never): void;
  setSvmArgument(kernel: Kernel, struct: never): void;
  setExecInfo(kernel: Kernel, struct: never): void;
}

/** What a launch was before a config changed it. */
interface Replaced {
  readonly command: MutableCommand;
  readonly state: LaunchState;
  readonly step: Step;
}

export function updateLaunches<Config>(
  commandBuffer: unknown,
  configs: Nullable<readonly Config[]>,
  format: ConfigFormat<Config>,
): void {
  const buffer = decodeCommandBuffer(commandBuffer);
  requireUpdatable(buffer);
  const list = decodeOptionalArray(configs, 'configs');
  const replaced: Replaced[] = [];
  const lists = new ArgumentLists(format.setArgument);
  try {
    for (let at = 0; at < list.length; at++) {
      const config = decodeRecord(list[at], 'the config');
      requireKnownFields(config, 'the config', format.fields);
      replaced.push(update(buffer, format.changesOf(config as Config), format, lists));
    }
  } catch (error) {
    const at = replaced.length;
    for (const { command, state, step } of replaced.toReversed())
      replaced.push(replace(command, state, step));
    throw error instanceof CLError ? new CLError(error.code, `in configs[${at}], ${error.reason}`) : error;
  } finally {
    // Old steps are dropped last, since a later config or a rollback may use their objects again.
    for (let at = 0; at < replaced.length; at++) buffer.recording.drop(replaced[at]!.step);
  }
}

function update(
  buffer: CommandBuffer,
  changes: LaunchChanges,
  format: ConfigFormat<never>,
  lists: ArgumentLists,
): Replaced {
  const command = decodeHandle(changes.command, MutableCommand, 'command');
  requireCommandOf(buffer, command);
  const { kernel, state: earlier } = command;
  if (!isNull(changes.workDim)) requireSameDimensions(earlier.range, decodeUint(changes.workDim, 'workDim'));
  const range = rangeAfter(command, changes);
  const args = decodeOptionalArray(changes.args, 'args');
  const svmArgs = decodeOptionalArray(changes.svmArgs, 'svmArgs');
  const execInfo = decodeOptionalArray(changes.execInfo, 'execInfo');
  if (args.length + svmArgs.length > 0) requireUpdatableField(command, 'MUTABLE_DISPATCH_ARGUMENTS_KHR');
  if (execInfo.length > 0) requireUpdatableField(command, 'MUTABLE_DISPATCH_EXEC_INFO_KHR');

  const list = lists.decode(kernel, args);
  const bindings = withArguments(earlier.bindings, list);
  const recorded = buffer.recording.stepAt(command.position);
  const keepsRest = range === earlier.range && svmArgs.length + execInfo.length === 0;
  // No check of a launch looks at its values.
  if (keepsRest && bindings.objects === earlier.bindings.objects && recorded.command?.kind === 'launch') {
    const step = { command: launchWith(recorded.command, list), uses: recorded.uses };
    return replace(command, { bindings, range, localIsGiven: earlier.localIsGiven }, step);
  }
  return kernel.withBindings(bindings, () => {
    setEach(kernel, svmArgs, 'an item of svmArgs', format.setSvmArgument);
    setEach(kernel, execInfo, 'an item of execInfo', format.setExecInfo);
    const step = launchStep(buffer.queue, kernel, range, true);
    if (range !== earlier.range) validateNewRange(command, range);
    const localIsGiven = earlier.localIsGiven || !isNull(changes.localSize);
    return replace(command, { bindings: kernel.takeBindings(), range, localIsGiven }, step);
  });
}

function replace(command: MutableCommand, state: LaunchState, step: Step): Replaced {
  const earlier = command.state;
  command.state = state;
  return { command, state: earlier, step: command.buffer.recording.replace(command.position, step) };
}

function setEach(
  kernel: Kernel,
  structs: readonly unknown[],
  name: string,
  set: (kernel: Kernel, struct: never) => void,
): void {
  for (let at = 0; at < structs.length; at++) set(kernel, decodeRecord(structs[at], name) as never);
}

const noItems: readonly unknown[] = [];

function decodeOptionalArray(value: unknown, name: string): readonly unknown[] {
  return isNull(value) ? noItems : decodeArray(value, name);
}

function rangeAfter(command: MutableCommand, changes: LaunchChanges): NDRange {
  const { globalOffset: offset, globalSize: global, localSize: local } = changes;
  const { range } = command.state;
  if (isNull(offset) && isNull(global) && isNull(local)) return range;
  if (!isNull(offset)) requireUpdatableField(command, 'MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR');
  if (!isNull(global)) requireUpdatableField(command, 'MUTABLE_DISPATCH_GLOBAL_SIZE_KHR');
  if (!isNull(local)) requireUpdatableField(command, 'MUTABLE_DISPATCH_LOCAL_SIZE_KHR');
  return decodeChangedRange(range, offset, global, local);
}
