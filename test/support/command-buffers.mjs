// What the tests of command buffers share.
import cl from 'strictcl';

export const mutable = [
  cl.COMMAND_BUFFER_FLAGS_KHR,
  cl.COMMAND_BUFFER_MUTABLE_KHR | cl.COMMAND_BUFFER_SIMULTANEOUS_USE_KHR,
];

/** The first three arguments of a recording call, for a new command buffer. */
export const recordingOn = (queue, properties = null) => ({
  commandBuffer: cl.createCommandBufferKHR([queue], properties),
  queue: null,
  properties: null,
});

/** A finalized buffer with one launch. */
export function oneLaunch(
  queue,
  kernel,
  { global = [8], local = null, properties = null, bufferProperties = mutable } = {},
) {
  const commandBuffer = cl.createCommandBufferKHR([queue], bufferProperties);
  const { syncPoint, mutableCommand: command } = cl.commandNDRangeKernelKHR(
    commandBuffer,
    null,
    properties,
    kernel,
    global.length,
    null,
    global,
    local,
    null,
    true,
  );
  cl.finalizeCommandBufferKHR(commandBuffer);
  return { commandBuffer, command, syncPoint };
}

/** The arguments of an update of such a buffer. */
export const updateOf = ({ commandBuffer, command }, changes) => ({
  commandBuffer,
  configs: [{ command, ...changes }],
});
