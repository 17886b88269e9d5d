/** The `TypeError`s that node-opencl throws in place of an OpenCL error. */
import type { CLError } from '../../common/error';
import { ArgumentTypeError } from '../../frontend/decode/argument-error';
import type { ErrorWording } from './errors';

const badHostData = {
  type: TypeError,
  message: "Unsupported type of buffer. Use node's Buffer or JS' ArrayBuffer",
};

export function wording(error: CLError, entryPoint: string): ErrorWording | undefined {
  if (!(error instanceof ArgumentTypeError)) return undefined;
  if (error.expected === 'host data' && (error.value != null || entryPoint.includes('SVM')))
    return badHostData;
  if (error.expected === 'array' && entryPoint === 'clCreateSubDevices') {
    return { type: TypeError, message: 'Argument 1 must be an array' };
  }
  return undefined;
}
