/** Programs on the back ends that use our own compiler. */
import { CLError } from '../../common/error';
import { build, type Compilation, compile, type LinkedProgram, link } from '../../compiler';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { renderLog } from '../../compiler/log';
import { parseCompileOptions, parseLinkOptions } from '../../compiler/options';
import { declaredSignature, type KernelSignature } from '../../compiler/signature';
import type { Target } from '../../compiler/target';
import { ignoredOptionWarnings } from '../../compiler/vendor-options';
import { CL } from '../../spec/constants';
import type {
  BackendContext,
  BackendDevice,
  BackendKernel,
  BackendMemory,
  BackendProgram,
  BuildJob,
  BuildOutcome,
} from '../backend';
import type { KernelArgument } from '../command';
import { decodeBinary, encodeBinary, type ProgramBinary } from './binary';
import { createGlobals } from './globals';
import { sourceFiles } from './source-file';

/** All kernel objects of one function share one of these, and so what it has compiled. */
export interface TranslatedKernel extends BackendKernel {
  implicitArgument?: KernelArgument;
  /** Its program has been released. A command that is still held may yet launch it. */
  retire?(): void;
}

export type MakeKernel = (kernel: IrKernel, module: IrModule) => TranslatedKernel;

const BINARY_TYPES = {
  object: CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
  library: CL.PROGRAM_BINARY_TYPE_LIBRARY,
  executable: CL.PROGRAM_BINARY_TYPE_EXECUTABLE,
};

class TranslatedProgram implements BackendProgram {
  readonly binaryType: number;
  readonly kernels: readonly KernelSignature[];
  readonly globalVariableSize: number;
  private readonly kernelsByName: ReadonlyMap<string, IrKernel>;
  private readonly made = new Map<string, TranslatedKernel>();
  private bytes: Uint8Array | undefined;

  /** @param module Null unless this is a built executable. */
  constructor(
    readonly contents: ProgramBinary,
    private readonly module: IrModule | null,
    private readonly makeKernel: MakeKernel,
    private readonly globals: BackendMemory | null = null,
  ) {
    const kernels = module?.kernels ?? [];
    this.binaryType = BINARY_TYPES[contents.kind];
    this.kernels = kernels.map(({ signature }) => declaredSignature(signature));
    this.globalVariableSize = module?.globals?.bytes.length ?? 0;
    this.kernelsByName = new Map(kernels.map((kernel) => [kernel.signature.name, kernel]));
  }

  binary(): Uint8Array {
    this.bytes ??= encodeBinary(this.contents);
    return this.bytes.slice();
  }

  createKernel({ name }: KernelSignature): BackendKernel {
    const kernel = this.made.get(name) ?? this.makeKernel(this.kernelsByName.get(name)!, this.module!);
    if (this.globals) kernel.implicitArgument ??= { kind: 'memory', memory: this.globals };
    this.made.set(name, kernel);
    return kernel;
  }

  release(): void {
    for (const kernel of this.made.values()) kernel.retire?.();
    this.globals?.release();
  }
}

/** Throws CL_INVALID_BINARY. */
export function loadTranslated(bytes: Uint8Array, makeKernel: MakeKernel): BackendProgram {
  return new TranslatedProgram(decodeBinary(bytes), null, makeKernel);
}

/** @param owner Holds the program-scope variables. Null for a device that runs no kernels. */
export function buildTranslated(
  job: BuildJob,
  target: Target,
  makeKernel: MakeKernel,
  owner: { readonly context: BackendContext; readonly device: BackendDevice } | null,
): BuildOutcome {
  const globalsOf = (module: IrModule): BackendMemory | null => {
    if (!module.globals || !owner) return null;
    const initialiser = module.globals.initialiser && makeKernel(module.globals.initialiser, module);
    try {
      return createGlobals(owner.context, owner.device, module.globals, initialiser);
    } finally {
      initialiser?.retire?.();
    }
  };
  const unlinked = (contents: ProgramBinary) => new TranslatedProgram(contents, null, makeKernel);
  const executable = ({ result, log }: Compilation<LinkedProgram>): BuildOutcome => ({
    program:
      result &&
      new TranslatedProgram(
        { kind: 'executable', units: result.units },
        result.module,
        makeKernel,
        globalsOf(result.module),
      ),
    log,
  });

  if (job.step === 'link') {
    const { createLibrary, ignored } = parseLinkOptions(job.options);
    const units = job.inputs.flatMap((input) => (input as TranslatedProgram).contents.units);
    const { program, log } = createLibrary
      ? { program: unlinked({ kind: 'library', units }), log: '' }
      : executable(link(units, target));
    return { program, log: renderLog(ignoredOptionWarnings(ignored)) + log };
  }

  const options = parseCompileOptions(job.options, job.step);
  const { input } = job;
  if (input.kind === 'binary' && job.step === 'build')
    return executable(link(decodeBinary(input.bytes).units, target));
  if (input.kind !== 'source')
    throw new CLError('CL_INVALID_OPERATION', `the program has no source to ${job.step}`);

  const source = { text: input.text, files: sourceFiles };
  if (job.step === 'build') return executable(build(source, options, target));
  const { result, log } = compile({ ...source, headers: job.headers }, options, target);
  return { program: result && unlinked({ kind: 'object', units: [result] }), log };
}
