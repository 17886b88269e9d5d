/** Source is compiled as on any translated device. Of IL and built-in kernels, only the signatures are known. */
import { CLError } from '../../common/error';
import { readSignatures } from '../../compiler';
import { parseCompileOptions, parseLinkOptions } from '../../compiler/options';
import type { KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';
import type { BackendProgram, BuildJob, BuildOutcome } from '../backend';
import { buildTranslated, loadTranslated, type MakeKernel } from '../translating/program';
import { type Declarations, readDeclarations, writeDeclarations } from './declared-binary';
import type { NullDevice } from './device';
import { NullKernel } from './kernel';
import { readSpirvKernels } from './spirv';

class DeclaredProgram implements BackendProgram {
  readonly binaryType: number;
  readonly kernels: readonly KernelSignature[];
  readonly globalVariableSize = 0;

  constructor(
    private readonly device: NullDevice,
    readonly declarations: Declarations,
    built = true,
  ) {
    this.binaryType = declarations.binaryType;
    const isRunnable = built && this.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE;
    this.kernels = isRunnable
      ? [...kernelsInModules(declarations.modules), ...builtInSignatures(device, declarations.builtIns)]
      : [];
  }

  binary(): Uint8Array {
    return writeDeclarations(this.declarations);
  }

  createKernel(signature: KernelSignature): NullKernel {
    const memory = { localMemorySize: 0, privateMemorySize: 0 };
    return new NullKernel(this.device.profile, signature, memory, this.declarations.builtIns.length > 0);
  }

  release(): void {}
}

const kernelMaker =
  (device: NullDevice): MakeKernel =>
  (kernel) =>
    new NullKernel(device.profile, kernel.signature, kernel.facts);

export function loadNull(device: NullDevice, bytes: Uint8Array): BackendProgram {
  const declarations = readDeclarations(bytes);
  return declarations
    ? new DeclaredProgram(device, declarations, false)
    : loadTranslated(bytes, kernelMaker(device));
}

export function buildNull(device: NullDevice, job: BuildJob): BuildOutcome {
  const declared = job.step === 'link' ? linkDeclared(job.inputs, job.options) : declare(job);
  if (declared === null) return buildTranslated(job, device.target, kernelMaker(device), null);
  if (typeof declared === 'string') return { program: null, log: `error: ${declared}\n` };
  return { program: new DeclaredProgram(device, declared), log: '' };
}

/** A string says why the build fails, and null that the job is the compiler's. */
type Declared = Declarations | string | null;

function declare({ step, input, options }: Exclude<BuildJob, { step: 'link' }>): Declared {
  const binaryType =
    step === 'build' ? CL.PROGRAM_BINARY_TYPE_EXECUTABLE : CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  switch (input.kind) {
    case 'source':
      return null;
    case 'binary': {
      const declarations = readDeclarations(input.bytes);
      return declarations && { ...declarations, binaryType };
    }
    case 'il':
      parseCompileOptions(options, step);
      return { binaryType, modules: [Buffer.from(input.bytes).toString('base64')], builtIns: [] };
    case 'builtIn':
      return { binaryType, modules: [], builtIns: input.names };
  }
}

function kernelsInModules(modules: readonly string[]): KernelSignature[] {
  return modules.flatMap((module) => readSpirvKernels(Buffer.from(module, 'base64')));
}

function builtInSignatures(device: NullDevice, names: readonly string[]): KernelSignature[] {
  if (names.length === 0) return [];
  const known = readSignatures(device.profile.builtInSource, '', device.target);
  if (!known) throw new CLError('CL_INVALID_VALUE', 'the "builtInSource" of the profile does not compile');
  // Built-in names often have dots, which a function's name cannot.
  return names.map((name) => ({
    parameters: [],
    attributes: '',
    requiredGroupSize: null,
    uniformWorkGroups: true,
    ...known.find((signature) => signature.name === name.replace(/\W/g, '_')),
    name,
  }));
}

function linkDeclared(inputs: readonly BackendProgram[], options: string): Declared {
  const declared = inputs.filter((input) => input instanceof DeclaredProgram);
  if (declared.length === 0) return null;
  const { createLibrary } = parseLinkOptions(options);
  if (declared.length < inputs.length) return 'the null back end cannot link IL with OpenCL C';
  const modules = declared.flatMap(({ declarations }) => declarations.modules);
  const names = kernelsInModules(modules).map(({ name }) => name);
  if (new Set(names).size < names.length) return 'a kernel is defined twice';
  const binaryType = createLibrary ? CL.PROGRAM_BINARY_TYPE_LIBRARY : CL.PROGRAM_BINARY_TYPE_EXECUTABLE;
  return { binaryType, modules, builtIns: [] };
}
