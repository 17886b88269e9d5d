/** The buffer of a program's variables in the global address space, which lives as long as its executable. */
import { CL } from '../../spec/constants';
import type { BackendContext, BackendDevice, BackendKernel, BackendMemory } from '../backend';

/** @param initialiser The module's, if it has one. It has run when this returns. */
export function createGlobals(
  context: BackendContext,
  device: BackendDevice,
  bytes: Uint8Array,
  initialiser: BackendKernel | null,
): BackendMemory {
  const memory = context.createBuffer(CL.MEM_READ_WRITE, bytes.length, bytes);
  if (!initialiser) return memory;
  const queue = context.createQueue(device, 0, null);
  try {
    const range = { dimensions: 1, offset: [0, 0, 0], global: [1, 1, 1], local: null } as const;
    const operands = {
      kernel: initialiser,
      arguments: [{ kind: 'memory', memory }],
      indirectSvm: [],
    } as const;
    const failure = queue.submit({ kind: 'launch', ...operands, ...range }, [], true, false)?.failure();
    if (failure) throw failure;
    return memory;
  } catch (error) {
    memory.release();
    throw error;
  } finally {
    queue.release();
  }
}
