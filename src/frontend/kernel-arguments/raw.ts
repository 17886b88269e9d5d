import { objectOfHandle } from '../../objects/handle';
import type { Kernel } from '../../objects/kernel';
import { POINTER_SIZE } from '../../spec/info-types';
import { argumentError } from '../../validation/kernel-arguments';
import { decodeHostData, decodeSize, isNull } from '../decode/values';
import { bindArgument, bindHandle, decodeArgumentIndex } from './bind';

/** `clSetKernelArg` as C has it: a size and what the pointer points to. Null is local memory or a null buffer. */
export function setRawArgument(kernel: Kernel, index: unknown, size: unknown, value: unknown): void {
  const at = decodeArgumentIndex(kernel, index);
  const length = decodeSize(size, 'size', 'CL_INVALID_ARG_SIZE');
  const { kind } = kernel.signature.parameters[at]!;
  if (objectOfHandle(value)) setHandle(kernel, at, length, value);
  else if (!isNull(value))
    setBytes(kernel, at, length, decodeHostData(value, 'value', 'CL_INVALID_ARG_VALUE'));
  else if (kind === 'local' || kind === 'unknown')
    bindArgument(kernel, at, { kind: 'local', size: length }, null);
  else if (kind === 'value')
    throw argumentError(kernel, at, 'CL_INVALID_ARG_VALUE', 'takes a value, but is given null');
  else setHandle(kernel, at, length, null);
}

function setHandle(kernel: Kernel, index: number, size: number, value: unknown): void {
  if (size === POINTER_SIZE) bindHandle(kernel, index, value);
  else
    throw argumentError(
      kernel,
      index,
      'CL_INVALID_ARG_SIZE',
      `is given a handle of ${size} bytes, not ${POINTER_SIZE}`,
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
  const isNullPointer = kind === 'buffer' && size === POINTER_SIZE && bytes.every((byte) => byte === 0);
  if (isNullPointer) bindHandle(kernel, index, null);
  else bindArgument(kernel, index, { kind: 'value', bytes }, null);
}
