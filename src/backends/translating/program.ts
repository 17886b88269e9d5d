/** Programs on the back ends that use our own compiler. */
import { CLError } from '../../common/error';
import { renderLog } from '../../compiler/log';
import { parseCompileOptions, parseLinkOptions } from '../../compiler/options';
import { declaredSignature, type KernelSignature } from '../../compiler/signature';
import type { Target } from '../../compiler/target';
import { ignoredOptionWarnings } from '../../compiler/vendor-options';
import { workingFolder } from '../../host/files';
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
import { buildElsewhere, buildHere, compiler, Executable, KernelSource, type Outcome } from './executable';
import { createGlobals } from './globals';
import type { Recipe } from './recipe';
import { sourceFiles } from './source-file';

/** All kernel objects of one function share one of these, and so what it has compiled. */
export interface TranslatedKernel extends BackendKernel {
  implicitArgument?: KernelArgument;
  /** Its program has been released. A command that is still held may yet launch it. */
  retire?(): void;
}

export type MakeKernel = (kernel: KernelSource) => TranslatedKernel;

const BINARY_TYPES = {
  object: CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
  library: CL.PROGRAM_BINARY_TYPE_LIBRARY,
  executable: CL.PROGRAM_BINARY_TYPE_EXECUTABLE,
};

class TranslatedProgram implements BackendProgram {
  readonly binaryType: number;
  readonly kernels: readonly KernelSignature[];
  readonly globalVariableSize: number;
  private readonly indices: ReadonlyMap<string, number>;
  private readonly made = new Map<string, TranslatedKernel>();
  private bytes: Uint8Array | undefined;

  /** @param given An executable if it has been built. */
  constructor(
    private readonly given: ProgramBinary | Executable,
    private readonly makeKernel: MakeKernel,
    private readonly globals: BackendMemory | null = null,
  ) {
    const summary = given instanceof Executable ? given.summary : null;
    const kernels = summary?.kernels.slice(0, summary.globals?.hasInitialiser ? -1 : undefined) ?? [];
    this.binaryType = BINARY_TYPES[given instanceof Executable ? 'executable' : given.kind];
    this.kernels = kernels.map(({ signature }) => declaredSignature(signature));
    this.globalVariableSize = summary?.globals?.bytes.length ?? 0;
    this.indices = new Map(kernels.map(({ signature }, index) => [signature.name, index]));
  }

  get contents(): ProgramBinary {
    const { given } = this;
    return given instanceof Executable ? { kind: 'executable', units: given.linked.units } : given;
  }

  binary(): Uint8Array {
    this.bytes ??= encodeBinary(this.contents);
    return this.bytes.slice();
  }

  createKernel({ name }: KernelSignature): BackendKernel {
    const kernel =
      this.made.get(name) ??
      this.makeKernel(new KernelSource(this.given as Executable, this.indices.get(name)!));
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
  return new TranslatedProgram(decodeBinary(bytes), makeKernel);
}

/** Holds the program-scope variables. Null for a device that runs no kernels. */
type Owner = { readonly context: BackendContext; readonly device: BackendDevice } | null;

export function buildTranslated(
  job: BuildJob,
  target: Target,
  makeKernel: MakeKernel,
  owner: Owner,
): BuildOutcome {
  const recipe = recipeOf(job, target);
  if (recipe) return withProgram(buildHere(recipe), makeKernel, owner);
  const { compile, link } = require('../../compiler') as typeof import('../../compiler');

  if (job.step === 'link') {
    const { createLibrary, ignored } = parseLinkOptions(job.options);
    const units = job.inputs.flatMap((input) => (input as TranslatedProgram).contents.units);
    const warnings = renderLog(ignoredOptionWarnings(ignored));
    if (createLibrary)
      return { program: new TranslatedProgram({ kind: 'library', units }, makeKernel), log: warnings };
    const { result, log } = link(units, target);
    const recipeOfLink = (): Recipe => ({
      kind: 'binary',
      bytes: encodeBinary({ kind: 'executable', units }),
      target,
    });
    const executable = result && new Executable(recipeOfLink, compiler().summarise(result.module), result);
    return withProgram({ executable, log: warnings + log }, makeKernel, owner);
  }

  const options = parseCompileOptions(job.options, job.step);
  if (job.step === 'build' || job.input.kind !== 'source')
    throw new CLError('CL_INVALID_OPERATION', `the program has no source to ${job.step}`);
  const { result, log } = compile(
    { text: job.input.text, files: sourceFiles, headers: job.headers },
    options,
    target,
  );
  return { program: result && new TranslatedProgram({ kind: 'object', units: [result] }, makeKernel), log };
}

/** The same, with the compiler on another thread. */
export async function buildTranslatedAsync(
  job: BuildJob,
  target: Target,
  makeKernel: MakeKernel,
  owner: Owner,
): Promise<BuildOutcome> {
  const recipe = recipeOf(job, target);
  return recipe
    ? withProgram(await buildElsewhere(recipe), makeKernel, owner)
    : buildTranslated(job, target, makeKernel, owner);
}

/** Null unless the job builds a source or a binary. Bad options throw. */
function recipeOf(job: BuildJob, target: Target): Recipe | null {
  if (job.step !== 'build') return null;
  const { input, options } = job;
  parseCompileOptions(options, job.step);
  if (input.kind === 'binary') return { kind: 'binary', bytes: input.bytes, target };
  if (input.kind !== 'source') return null;
  return { kind: 'source', text: input.text, options, folder: workingFolder(), files: null, target };
}

function withProgram({ executable, log }: Outcome, makeKernel: MakeKernel, owner: Owner): BuildOutcome {
  return {
    program:
      executable && new TranslatedProgram(executable, makeKernel, globalsOf(executable, makeKernel, owner)),
    log,
  };
}

function globalsOf(executable: Executable, makeKernel: MakeKernel, owner: Owner): BackendMemory | null {
  const { globals, kernels } = executable.summary;
  if (!globals || !owner) return null;
  const initialiser = globals.hasInitialiser
    ? makeKernel(new KernelSource(executable, kernels.length - 1))
    : null;
  try {
    return createGlobals(owner.context, owner.device, globals.bytes, initialiser);
  } finally {
    initialiser?.retire?.();
  }
}
