/** What the server needs to serve each C function. It is put together at the function's first call. */
import { type EntryPointName, prototypes } from '../../../frontend/prototypes';
import c from '../../c';
import { cParametersOf, functionNames } from '../protocol';
import type { ArgumentDecoders, Decoder } from './arguments';
import type { Lane } from './channel';
import type { Encoder, ResultEncoders } from './results';

export interface ServedFunction {
  readonly name: string;
  readonly returnsStatus: boolean;
  readonly call: (...args: unknown[]) => unknown;
  readonly decoders: readonly Decoder[];
  readonly outs: readonly { readonly at: number; readonly encode: Encoder }[];
  /** Positions, or -1. */
  readonly callbackAt: number;
  readonly errcodeAt: number;
  /** Whether it reads files, whose names are relative to the program's working folder. */
  readonly readsFiles: boolean;
  /** Whether this call can tell the program that a command has ended. */
  revealsEnds(lane: Lane): boolean;
}

const REVEALING =
  /^cl(Finish|WaitForEvents|GetEventInfo|GetEventProfilingInfo|GetCommandBufferInfoKHR|ReleaseCommandQueue)$/;

/** The loader asks for these by name, before it has a platform and so a dispatch table. */
const forLoader = new Map<unknown, unknown>([
  ['clIcdGetPlatformIDsKHR', c.clGetPlatformIDs],
  ['clGetPlatformInfo', c.clGetPlatformInfo],
]);

const replacements: Record<string, (...args: never[]) => unknown> = {
  clGetExtensionFunctionAddress: (name: string) =>
    forLoader.get(name) ?? c.clGetExtensionFunctionAddress(name),
  clGetExtensionFunctionAddressForPlatform: (platform: c.cl_platform_id, name: string) =>
    name === 'clIcdGetPlatformIDsKHR'
      ? c.clGetPlatformIDs
      : c.clGetExtensionFunctionAddressForPlatform(platform, name),
  // Each piece has been read up to its length. Without lengths, it then ends at a NUL, which programs often count.
  clCreateProgramWithSource: (
    context: c.cl_context,
    count: number,
    pieces: Buffer[],
    _: unknown,
    errcode: number[],
  ) => c.clCreateProgramWithSource(context, count, pieces, null, errcode),
};

export function servedFunction(
  index: number,
  decoders: ArgumentDecoders,
  encoders: ResultEncoders,
): ServedFunction {
  const name = functionNames[index]!;
  const parameters = cParametersOf(name);
  const blockingAt = parameters.findIndex((each) => each.name.startsWith('blocking_'));
  const alwaysReveals = REVEALING.test(name);
  return {
    name,
    returnsStatus: prototypes[name as EntryPointName].result === 'cl_int',
    call: (replacements[name] ?? c[name as keyof typeof c]) as ServedFunction['call'],
    decoders: parameters.map((_, at) => decoders.of(parameters, at)),
    outs: parameters.flatMap((parameter, at) => {
      const encode = encoders.of(parameter);
      return encode ? [{ at, encode }] : [];
    }),
    callbackAt: parameters.findIndex(({ kind }) => kind === 'callback'),
    errcodeAt: parameters.findIndex((each) => each.name === 'errcode_ret'),
    readsFiles: parameters.some((each) => each.name === 'options'),
    revealsEnds: (lane) => alwaysReveals || (blockingAt >= 0 && lane.word(blockingAt) !== 0),
  };
}
