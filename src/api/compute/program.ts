import type { WaitOptions } from '../../frontend/decode/signal';
import { fullTurn } from '../../host/clock';
import type { KernelHandle, ProgramHandle } from '../../objects/handle';
import { Kernel as KernelObject } from '../../objects/kernel';
import { Program as ProgramObject } from '../../objects/program';
import { CL } from '../../spec/constants';
import { type BuildOptions, copyOfOptions, type Defines, optionText } from './build-options';
import { mismatch, requireOptions, requireRecord } from './checks';
import { cl, decodeObject } from './core';
import { ComputeError, refusal } from './errors';
import { KernelInfo } from './kernel-info';
import { Resource } from './resource';
import type { ContextState } from './step';
import type { TypedSource } from './typed-source';

/** The object is an array, a struct's fields, a place, an accessor, a graph's parameter or a sampler's handle. */
export type KernelArgument = number | bigint | boolean | object | null;

/** Calling a kernel runs nothing: it gives what `parallelFor` and `singleTask` take. */
export interface Kernel<Arguments extends unknown[] = KernelArgument[]> {
  (...args: Arguments): KernelCall;
  readonly handle: KernelHandle;
  /** The most work-items that one of its work-groups can have. */
  readonly maxGroupSize: number;
}

/** A kernel with its arguments, which are read when it is submitted. */
export class KernelCall {
  readonly #info: KernelInfo;
  readonly #args: readonly KernelArgument[];

  /** @internal */
  constructor(info: KernelInfo, args: readonly KernelArgument[]) {
    this.#info = info;
    this.#args = args;
  }

  /** @internal */
  get info(): KernelInfo {
    return this.#info;
  }

  /** @internal */
  get args(): readonly KernelArgument[] {
    return this.#args;
  }

  /** @internal Awaiting a call would otherwise go on at once, as if the kernel had run. */
  // biome-ignore lint/suspicious/noThenProperty: see above
  then(): never {
    throw this.notLaunched();
  }

  /** @internal */
  notLaunched(): ComputeError {
    const reason = `${this.#info.name}(...) runs nothing by itself: give it to parallelFor or singleTask`;
    return refusal(reason, 'CL_INVALID_OPERATION');
  }
}

/** A built program. TypeScript users may name its kernels in `Names`; a `TypedSource` brings its `Kernels`. */
export class Program<
  Names extends string = string,
  Kernels extends object = { readonly [Name in Names]: Kernel },
> extends Resource<ProgramHandle> {
  /** By name. Asking for one that the program lacks throws. */
  readonly kernels: Kernels;
  readonly #contextState: ContextState;
  readonly #object: ProgramObject;
  readonly #options: BuildOptions;
  readonly #variants = new Map<string, Program<Names, object>>();

  /** @internal Takes over a reference. */
  constructor(contextState: ContextState, handle: ProgramHandle, options: BuildOptions) {
    const object = decodeObject(handle, ProgramObject, 'program');
    const { kernels, failures } = createKernels(object);
    super('program', handle, () => {
      for (const variant of this.#variants.values()) variant.dispose();
      for (const kernel of kernels) cl.releaseKernel(kernel.handle);
      cl.releaseProgram(handle);
    });
    this.#contextState = contextState;
    this.#object = object;
    this.#options = copyOfOptions(options);
    const infos = kernels.map((kernel) => new KernelInfo(kernel, contextState.device));
    this.kernels = byName(infos, failures) as Kernels;
  }

  /** The compiler's warnings. */
  get log(): string {
    return cl.getProgramBuildInfo(this.handle, this.#contextState.device.handle, CL.PROGRAM_BUILD_LOG)
      .value as string;
  }

  /** What `buildProgram` takes in place of the source, on the same kind of device. */
  get binary(): Uint8Array {
    const binaries = cl.getProgramInfo(this.handle, CL.PROGRAM_BINARIES).value as Uint8Array[];
    return binaries[this.#object.devices.indexOf(this.#contextState.device)]!;
  }

  /** The same source, built with these defines too. Each variant is built once, and disposed with this program. */
  specialize(defines: Defines): Program<Names, Kernels> {
    requireRecord(defines, 'defines');
    const { origin } = decodeObject(this.handle, ProgramObject, 'program');
    if (origin.kind !== 'source') {
      throw refusal('only a program with source can be specialized', 'CL_INVALID_OPERATION');
    }
    const options = { ...this.#options, defines: { ...this.#options.defines, ...defines } };
    const key = optionText(options, this.#contextState.device);
    if (this.#variants.get(key)?.isDisposed !== false) {
      this.#variants.set(key, buildProgram(this.#contextState, origin.text, options));
    }
    return this.#variants.get(key) as Program<Names, Kernels>;
  }
}

/** A driver may refuse one kernel of a program that it built, which only matters to code that asks for that one. */
function createKernels(program: ProgramObject) {
  const kernels: KernelObject[] = [];
  const failures = new Map<string, unknown>();
  for (const { name } of program.signatures()) {
    try {
      kernels.push(decodeObject(cl.createKernel(program.handle, name), KernelObject, 'kernel'));
    } catch (error) {
      failures.set(name, error);
    }
  }
  return { kernels, failures };
}

function byName(
  infos: readonly KernelInfo[],
  failures: ReadonlyMap<string, unknown>,
): Record<string, Kernel> {
  const kernels: Record<string, Kernel> = Object.create(null);
  for (const info of infos) {
    const kernel = (...args: KernelArgument[]) => new KernelCall(info, args);
    kernels[info.name] = Object.assign(kernel, {
      handle: info.object.handle,
      maxGroupSize: info.maxGroupSize,
    });
  }
  return new Proxy(Object.freeze(kernels), {
    get(_, name) {
      if (typeof name === 'symbol' || name in kernels || PROBED_NAMES.includes(name))
        return kernels[name as string];
      if (failures.has(name)) throw failures.get(name);
      const known = infos.length > 0 ? `only ${infos.map((info) => info.name).join(', ')}` : 'nor any other';
      throw refusal(`the program has no kernel "${name}", ${known}`, 'CL_INVALID_KERNEL_NAME');
    },
  });
}

/** What `await`, JSON and printers look for on any object. */
const PROBED_NAMES = ['then', 'toJSON', 'constructor'];

function createProgram({ context, device }: ContextState, code: string | Uint8Array): ProgramHandle {
  if (typeof code === 'string') return cl.createProgramWithSource(context.handle, code);
  if (!ArrayBuffer.isView(code)) throw mismatch('code', "source in a string, or a program's binary", code);
  try {
    return cl.createProgramWithBinary(context.handle, [device.handle], [code]);
  } catch (error) {
    throw withBinaryHint(error);
  }
}

/** Some drivers only look at a binary when it is built. */
function withBinaryHint(error: unknown): unknown {
  if (error instanceof ComputeError && error.codeName === 'CL_INVALID_BINARY') {
    error.message += ". Bytes count as a binary: read a source file with the encoding 'utf8'.";
  }
  return error;
}

function optionsFor({ device }: ContextState, code: unknown, options: BuildOptions): string {
  const text = optionText(options, device);
  if (typeof code === 'string' || !options.defines) return text;
  throw refusal('defines need source in a string, but code is a binary');
}

/** @internal */
export type Code = string | Uint8Array | TypedSource;

/** A typed source becomes its text, and its options join those of the build. */
function plainInput(code: Code, given: BuildOptions): [code: string | Uint8Array, options: BuildOptions] {
  const { text, options: own } = (code ?? {}) as Partial<TypedSource>;
  if (typeof text !== 'string') return [code as string | Uint8Array, given];
  requireRecord(given, 'the build options');
  const { options = '' } = given;
  if (typeof options !== 'string') throw mismatch('options', 'a string', options);
  return [text, { ...given, options: `${own ?? ''} ${options}` }];
}

/** @internal */
export function buildProgram<Names extends string>(
  contextState: ContextState,
  input: Code,
  given: BuildOptions,
): Program<Names> {
  const [code, options] = plainInput(input, given);
  const text = optionsFor(contextState, code, options);
  const handle = createProgram(contextState, code);
  try {
    cl.buildProgram(handle, [contextState.device.handle], text);
    return new Program(contextState, handle, options);
  } catch (error) {
    cl.releaseProgram(handle);
    throw withBinaryHint(error);
  }
}

/** @internal */
export async function buildProgramAsync<Names extends string>(
  contextState: ContextState,
  input: Code,
  given: BuildOptions & WaitOptions,
): Promise<Program<Names>> {
  const { signal, ...rest } = requireOptions(given, 'the build options', ['defines', 'options', 'signal']);
  const [code, options] = plainInput(input, rest);
  const text = optionsFor(contextState, code, options);
  const handle = createProgram(contextState, code);
  try {
    await cl.buildProgramAsync(handle, [contextState.device.handle], text, { signal });
    // Reading the kernels and the caller's first launch each run much code for the first time, so they get a turn each.
    const program = new Program<Names>(contextState, handle, options);
    await fullTurn();
    return program;
  } catch (error) {
    cl.releaseProgram(handle);
    throw withBinaryHint(error);
  }
}
