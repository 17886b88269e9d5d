/** The results and error texts in which @node-3d/opencl differs from node-opencl. */
import type { CLError } from '../../common/error';
import { ArgumentTypeError, type ExpectedType } from '../../frontend/decode/argument-error';
import { type Parameter, parametersOf } from '../../frontend/prototypes';
import { objectOfHandle } from '../../objects/handle';
import type { Dialect } from '../node-opencl/dialect';
import type { ErrorWording } from '../node-opencl/errors';

const countedKinds = ['Device', 'Context', 'CommandQueue', 'Sampler'] as const;

/** Every other call without a result returns undefined. */
export type ReturningZero =
  `${'retain' | 'release'}${(typeof countedKinds)[number]}` | 'flush' | 'finish' | 'setKernelArg';
const returningZero = new Set([
  ...countedKinds.flatMap((kind) => [`clRetain${kind}`, `clRelease${kind}`]),
  'clFlush',
  'clFinish',
  'clSetKernelArg',
]);

const typeNames: Record<ExpectedType, string> = {
  handle: 'Object',
  'host data': 'Object',
  object: 'Object',
  array: 'Array',
  string: 'String',
  number: 'Number',
  uint32: 'Uint32',
  function: 'Function',
};

/** These call their enumerants `Number`s. */
const takingNumbers = /^clGet(PlatformInfo|MemObjectInfo|ImageInfo|SupportedImageFormats)$/;

export const node3dDialect: Dialect = {
  status: (entryPoint) => (returningZero.has(entryPoint) ? 0 : undefined),
  ulong: Number,
  imageFormat: (format) => format,
  wording,
};

function wording(error: CLError, entryPoint: string, args: readonly unknown[]): ErrorWording | undefined {
  if (!(error instanceof ArgumentTypeError)) return undefined;
  const { expected, value } = error;
  const position = positionOf(value, args, parametersOf(entryPoint, 'js'));
  // A number out of range, a handle of another kind and a bad item of a list keep their OpenCL errors.
  const hasRightType =
    expected === 'uint32' ? typeof value === 'number' : expected === 'handle' && objectOfHandle(value);
  if (position < 0 || hasRightType) return undefined;

  if (typeof value === 'object' && value !== null) {
    if (expected === 'handle') return { message: `Argument ${position} must be a CL Wrapper.` };
    if (expected === 'host data') return { message: 'Could not read buffer data.' };
  }
  const type = expected === 'uint32' && takingNumbers.test(entryPoint) ? 'Number' : typeNames[expected];
  return { message: `Argument ${position} must be of type \`${type}\`` };
}

/** A null where null is allowed is never the argument at fault. */
function positionOf(value: unknown, args: readonly unknown[], parameters: readonly Parameter[]): number {
  return [...args, undefined].findIndex(
    (arg, at) => arg === value && !(value == null && parameters[at]?.nullable),
  );
}
