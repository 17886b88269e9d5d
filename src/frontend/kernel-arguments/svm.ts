/** The two ways in which a kernel is given shared virtual memory. */

import { CLError } from '../../common/error';
import type { Kernel } from '../../objects/kernel';
import { describeConstant } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { requireSupport } from '../../validation/common';
import { nameOfArgument } from '../../validation/kernel-arguments';
import { requireSvmPointer, supportsSvm } from '../../validation/svm';
import { decodeBool, decodeHostData, decodeList, decodeUint } from '../decode/values';
import { bindArgument, decodeArgumentIndex } from './bind';

export function setSvmArgument(kernel: Kernel, index: unknown, svm: unknown): void {
  requireSupport(kernel.context, 'SVM', supportsSvm);
  const at = decodeArgumentIndex(kernel, index);
  if (svm === null) {
    bindArgument(kernel, at, { kind: 'memory', memory: null }, null);
    return;
  }
  const name = nameOfArgument(kernel, at);
  const status = 'CL_INVALID_ARG_VALUE';
  const { allocation, pointer } = requireSvmPointer(
    kernel.context,
    decodeHostData(svm, name, status),
    name,
    status,
  );
  bindArgument(kernel, at, { kind: 'svm', pointer }, allocation);
}

export function setExecInfo(kernel: Kernel, param: unknown, value: unknown): void {
  const { context } = kernel;
  const name = decodeUint(param, 'param');
  if (name !== CL.KERNEL_EXEC_INFO_SVM_PTRS && name !== CL.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `param ${describeConstant(name)} is not a setting of this function`,
    );
  }
  requireSupport(context, 'SVM', supportsSvm);
  if (name === CL.KERNEL_EXEC_INFO_SVM_PTRS) {
    const found = decodeList(value, 'value', (item, at) =>
      requireSvmPointer(context, decodeHostData(item, at), at),
    );
    kernel.setIndirectSvm(
      found.map(({ pointer }) => pointer),
      found.map(({ allocation }) => allocation),
    );
  } else if (decodeBool(value, 'value')) {
    throw new CLError(
      'CL_INVALID_OPERATION',
      'fine-grained system SVM is unsupported: JavaScript memory can move',
    );
  }
}
