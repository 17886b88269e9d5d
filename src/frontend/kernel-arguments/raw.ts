import { type Handle, type KernelHandle, objectOfHandle } from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { argumentError, HANDLE_SIZE } from '../../validation/kernel-arguments';
import { decodeHandle } from '../decode/handles';
import { decodeHostData, decodeSize, type HostData, isNull, type Size } from '../decode/values';
import { bindArgument, bindHandle, decodeArgumentIndex } from './bind';

/** `clSetKernelArg` as C has it: a size and what the pointer points to. Null is local memory or a null buffer. */
export function setKernelArgRaw(
  kernel: KernelHandle,
  index: number,
  size: Size,
  value: HostData | Handle | null,
): void {
  const target = decodeHandle(kernel, Kernel, 'kernel');
  const at = decodeArgumentIndex(target, index);
  const length = decodeSize(size, 'size', 'CL_INVALID_ARG_SIZE');
  const { kind } = target.signature.parameters[at]!;
  if (objectOfHandle(value)) setHandle(target, at, length, value);
  else if (!isNull(value))
    setBytes(target, at, length, decodeHostData(value, 'value', 'CL_INVALID_ARG_VALUE'));
  else if (kind === 'local' || kind === 'unknown')
    bindArgument(target, at, { kind: 'local', size: length }, null);
  else if (kind === 'value')
    throw argumentError(target, at, 'CL_INVALID_ARG_VALUE', 'takes a value, but is given null');
  else setHandle(target, at, length, null);
}

function setHandle(kernel: Kernel, index: number, size: number, value: unknown): void {
  if (size === HANDLE_SIZE) bindHandle(kernel, index, value);
  else
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_ARG_SIZE',
      `is given a handle of ${size} bytes, not ${HANDLE_SIZE}`,
    );
}

function setBytes(kernel: Kernel, index: number, size: number, data: Uint8Array): void {
  const bytes = data.slice(0, size);
  const { kind, layout } = kernel.signature.parameters[index]!;
  if (bytes.length < size) {
    const status =
      kind === 'value' && layout && layout.size !== size ? 'CL_INVALID_ARG_SIZE' : 'CL_INVALID_ARG_VALUE';
    throw argumentError(
      kernel,
      index,
      status,
      `is given a size of ${size}, but value has ${data.length} bytes`,
    );
  }
  const isNullPointer = kind === 'buffer' && size === HANDLE_SIZE && bytes.every((byte) => byte === 0);
  if (isNullPointer) bindHandle(kernel, index, null);
  else bindArgument(kernel, index, { kind: 'value', bytes }, null);
}
