// Plausible arguments for command buffers and their updates.
import c from 'strictcl/c';
import { commandCalls, launchRange } from './command-calls.mjs';
import { kernelArguments } from './kernels.mjs';
import { asking, counting } from './object-calls.mjs';

const ALL_FIELDS = 0x1f;

const commandBuffer = (w, finalized) =>
  w.dice.chance(0.95)
    ? w.where(({ kind, isFinalized }) => kind === 'commandBuffer' && isFinalized === finalized).value
    : w.handle('commandBuffer');

function bufferProperties({ dice }) {
  const flags = dice.pick([0, 1, 1, 1].map((mutable) => mutable * c.CL_COMMAND_BUFFER_MUTABLE_KHR));
  return dice.oneIn(8)
    ? null
    : [c.CL_COMMAND_BUFFER_FLAGS_KHR, flags | dice.someBits(c.CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR), 0];
}

const launchProperties = ({ dice }) =>
  dice.pick([
    ...Array(4).fill(null),
    [c.CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, ALL_FIELDS, 0],
    [c.CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, dice.below(ALL_FIELDS), 0],
    [c.CL_MUTABLE_DISPATCH_ASSERTS_KHR, c.CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, 0],
  ]);

/** Mostly none, or one of this command buffer's. */
function syncPointList(w, buffer) {
  const known = w.syncPoints.filter(({ owner }) => owner === buffer || w.dice.oneIn(50));
  return known.length > 0 && w.dice.oneIn(3) ? [1, [w.dice.pick(known).syncPoint]] : [0, null];
}

/** A recording call, from the arguments between its properties and its sync points. */
function recorded(ownArgs, { properties = () => null, handleOut = () => null, after } = {}) {
  return {
    args(w) {
      const buffer = commandBuffer(w, false);
      const outs = [Object.assign(w.out('syncPoint'), [0]), handleOut(w)];
      return [buffer, null, properties(w), ...ownArgs(w), ...syncPointList(w, buffer), ...outs];
    },
    after(_, args, w) {
      const [syncPoint] = args.at(-2) ?? [];
      if (syncPoint) w.syncPoints.push({ owner: args[0], syncPoint });
      after?.(args, w);
    },
    weight: 0.6,
  };
}

const likeEnqueue = (name) => recorded(commandCalls[`clEnqueue${name}`].ownArgs);

/** Notes what an update of the launch has to fit. */
function rememberLaunch(args, w) {
  const [owner, , , kernel, dimensions] = args;
  const [launch] = args.at(-1) ?? [];
  w.objects.get(owner).hasLaunch = true;
  if (launch) w.add(launch, 'launch', { owner, kernelName: w.objects.get(kernel).name, dimensions });
}

function configFor(w, { value, kernelName, dimensions = 1 }) {
  const { dice } = w;
  const [, offset, global, local] = launchRange(w, Number(dimensions));
  const argList = kernelArguments(w, kernelName)
    .map(([size, pointee], index) => ({ arg_index: index, arg_size: size, arg_value: pointee }))
    .filter(() => dice.chance(0.5));
  const svm = !w.computes && dice.oneIn(8) && w.handle('svm');
  const execInfo = { param_name: c.CL_KERNEL_EXEC_INFO_SVM_PTRS, param_value_size: 8, param_value: [svm] };
  return {
    command: value,
    ...(argList.length > 0 && { num_args: argList.length, arg_list: argList }),
    ...(svm && { num_svm_args: 1, arg_svm_list: [{ arg_index: 0, arg_value: svm }] }),
    ...(svm && dice.chance(0.5) && { num_exec_infos: 1, exec_info_list: [execInfo] }),
    ...(dice.chance(0.5) && { global_work_offset: offset, global_work_size: global, local_work_size: local }),
  };
}

function updateArguments(w) {
  const isLaunch = ({ kind }) => kind === 'launch';
  const canChange = ({ isFinalized, isMutable, references } = {}) =>
    isFinalized && isMutable && references > 0;
  const fits = (each) => isLaunch(each) && (canChange(w.objects.get(each.owner)) || w.dice.oneIn(30));
  const first = w.where(fits);
  const others = w.dice.repeat(0, 1, () => w.where((each) => isLaunch(each) && each.owner === first.owner));
  const configs = [first, ...others].map((launch) => configFor(w, launch));
  const types = configs.map(() => c.CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR);
  return [first.owner, configs.length, types, configs];
}

export const recordingCalls = {
  clCreateCommandBufferKHR: {
    args: (w) => [1, [w.commandQueue()], bufferProperties(w)],
    makes: 'commandBuffer',
    facts: ([, , properties]) => ({
      isFinalized: false,
      isMutable: (properties?.[1] & c.CL_COMMAND_BUFFER_MUTABLE_KHR) !== 0,
    }),
    weight: 3,
  },
  ...counting('CommandBufferKHR', 'commandBuffer'),
  clFinalizeCommandBufferKHR: {
    args: (w) => [
      w.where(({ hasLaunch, isFinalized }) => hasLaunch && !isFinalized).value ?? commandBuffer(w, false),
    ],
    after: (_, [buffer], w) => Object.assign(w.objects.get(buffer), { isFinalized: true }),
    weight: 2,
  },
  clEnqueueCommandBufferKHR: {
    args: (w) => [
      ...(w.dice.chance(0.7) ? [0, null] : [1, [w.commandQueue()]]),
      commandBuffer(w, true),
      ...w.events(),
    ],
    weight: 6,
  },
  clUpdateMutableCommandsKHR: { args: updateArguments, weight: 5 },
  clGetCommandBufferInfoKHR: asking((w) => [w.handle('commandBuffer')], 0x1294, 0x1299),
  clGetMutableCommandInfoKHR: asking((w) => [w.handle('launch')], 0x12a0, 0x12ad),

  clCommandNDRangeKernelKHR: {
    ...recorded(commandCalls.clEnqueueNDRangeKernel.ownArgs, {
      properties: launchProperties,
      handleOut: (w) => (w.dice.chance(0.9) ? w.out('launch') : null),
      after: rememberLaunch,
    }),
    weight: 8,
  },
  clCommandBarrierWithWaitListKHR: likeEnqueue('BarrierWithWaitList'),
  clCommandCopyBufferKHR: likeEnqueue('CopyBuffer'),
  clCommandCopyBufferRectKHR: likeEnqueue('CopyBufferRect'),
  clCommandCopyBufferToImageKHR: likeEnqueue('CopyBufferToImage'),
  clCommandCopyImageKHR: likeEnqueue('CopyImage'),
  clCommandCopyImageToBufferKHR: likeEnqueue('CopyImageToBuffer'),
  clCommandFillBufferKHR: likeEnqueue('FillBuffer'),
  clCommandFillImageKHR: likeEnqueue('FillImage'),
  clCommandSVMMemFillKHR: likeEnqueue('SVMMemFill'),
  // It has no blocking flag.
  clCommandSVMMemcpyKHR: recorded((w) => commandCalls.clEnqueueSVMMemcpy.ownArgs(w).slice(1)),
};
