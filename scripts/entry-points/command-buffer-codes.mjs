/** The entry points of the two command-buffer extensions, with their codes as `listedCodes` has those of the core. */
import { listedCodes } from './listed-codes.mjs';

/** The codes of some core entry points, without those that cannot apply, and with the extension's own. */
function derived(from, without, own) {
  const codes = from.flatMap((name) => listedCodes[name].split(' ')).filter((code) => !without.test(code));
  return [...new Set([...codes, ...own.split(' ')])].join(' ');
}

const recordingCodes =
  'INVALID_COMMAND_BUFFER_KHR INVALID_COMMAND_QUEUE INVALID_OPERATION INVALID_VALUE INVALID_SYNC_POINT_WAIT_LIST_KHR';
const recording = (name, without = /WAIT_LIST/) => derived([name], without, recordingCodes);

export const commandBufferCodes = {
  clCommandBarrierWithWaitListKHR: recordingCodes,
  clCommandCopyBufferKHR: recording('clEnqueueCopyBuffer'),
  clCommandCopyBufferRectKHR: recording('clEnqueueCopyBufferRect'),
  clCommandCopyBufferToImageKHR: recording('clEnqueueCopyBufferToImage'),
  clCommandCopyImageKHR: recording('clEnqueueCopyImage'),
  clCommandCopyImageToBufferKHR: recording('clEnqueueCopyImageToBuffer'),
  clCommandFillBufferKHR: recording('clEnqueueFillBuffer'),
  clCommandFillImageKHR: recording('clEnqueueFillImage'),
  clCommandNDRangeKernelKHR: recording('clEnqueueNDRangeKernel'),
  clCommandSVMMemcpyKHR: recording('clEnqueueSVMMemcpy', /WAIT_LIST|CONTEXT/),
  clCommandSVMMemFillKHR: recording('clEnqueueSVMMemFill', /WAIT_LIST|CONTEXT/),
  clCreateCommandBufferKHR: 'INVALID_COMMAND_QUEUE INVALID_CONTEXT INVALID_VALUE INVALID_PROPERTY',
  clEnqueueCommandBufferKHR:
    'INVALID_COMMAND_BUFFER_KHR INVALID_OPERATION INVALID_VALUE INVALID_COMMAND_QUEUE INCOMPATIBLE_COMMAND_QUEUE_KHR INVALID_DEVICE INVALID_CONTEXT INVALID_EVENT_WAIT_LIST',
  clFinalizeCommandBufferKHR: 'INVALID_COMMAND_BUFFER_KHR INVALID_OPERATION',
  clGetCommandBufferInfoKHR: 'INVALID_COMMAND_BUFFER_KHR INVALID_VALUE',
  clGetMutableCommandInfoKHR: 'INVALID_MUTABLE_COMMAND_KHR INVALID_VALUE',
  clReleaseCommandBufferKHR: 'INVALID_COMMAND_BUFFER_KHR',
  clRetainCommandBufferKHR: 'INVALID_COMMAND_BUFFER_KHR',
  clUpdateMutableCommandsKHR: derived(
    ['clEnqueueNDRangeKernel', 'clSetKernelArg', 'clSetKernelArgSVMPointer', 'clSetKernelExecInfo'],
    // A config names no queue, kernel or events, and has an error of its own for the dimensions.
    /COMMAND_QUEUE|INVALID_KERNEL$|PROGRAM_EXECUTABLE|WAIT_LIST|WORK_DIMENSION/,
    'INVALID_COMMAND_BUFFER_KHR INVALID_MUTABLE_COMMAND_KHR',
  ),
};
