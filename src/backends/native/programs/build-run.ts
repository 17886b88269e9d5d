import { CLError } from '../../../common/error';
import { CL } from '../../../spec/constants';
import { errorCodes } from '../../../spec/errors';
import type { BuildJob, BuildOutcome, ProgramInput } from '../../backend';
import { driverError, queryValue, words } from '../driver/calls';
import { NULL, type Pointer } from '../driver/functions';
import { badOptionsError, DriverOptions, optionsRefused } from './build-options';
import { type CompilerCall, compilerCall } from './compiler-call';
import { NativeProgram, type Origin } from './program';
import type { ProgramContext, ProgramDevice } from './program-context';
import { addressesOf, createProgram, cString } from './program-input';
import { recursionIn } from './recursion';

const SOURCE_FAULTS: readonly number[] = [
  errorCodes.CL_BUILD_PROGRAM_FAILURE,
  errorCodes.CL_COMPILE_PROGRAM_FAILURE,
  errorCodes.CL_LINK_PROGRAM_FAILURE,
];

/** NVIDIA's driver and Rusticl report an unknown option as a fault in the source, and so does PoCL for some. */
const OPTION_FAULT_LOG =
  /^(Error in processing command line|error: +unknown argument|Couldn't create Clang invocation)/;

/** Stands in for the log of a driver that gives none, as PoCL never does for a link. */
const SILENT_FAULTS = {
  link: 'The link failed. The driver does not say why: look for a function that is defined twice, or not at all.\n',
  other: 'The driver refused the program and gave no log.\n',
};

/** One attempt at a build, compile or link: the driver's call, and what came of it. */
export class BuildRun {
  private handle: Pointer | null = null;
  private status: number = CL.SUCCESS;
  private options: DriverOptions | undefined;
  /** Programs that the driver reads during the call, each with a reference of ours. */
  private readonly inputs: Pointer[] = [];

  constructor(
    private readonly context: ProgramContext,
    private readonly device: ProgramDevice,
    private readonly job: BuildJob,
  ) {}

  prepare(argumentInfo: boolean): CompilerCall {
    const { context, device, job, inputs } = this;
    const { api, quirks } = context;
    const options = new DriverOptions(job, quirks, argumentInfo);
    this.options = options;
    const target = [1, words([device.programHandle]), options.text] as const;
    const takeStatus = (status: number) => {
      this.status = status;
    };
    if (job.step === 'link') {
      for (const { handle } of job.inputs as readonly NativeProgram[]) {
        api.clRetainProgram(handle);
        inputs.push(handle);
      }
      const status = new Int32Array(1);
      const args = [context.handle, ...target, inputs.length, words(inputs), NULL, NULL, status] as const;
      return compilerCall(api.clLinkProgram, [...args], (handle) => {
        this.handle = handle;
        takeStatus(status[0]!);
      });
    }
    const objectPrelude = job.step === 'compile' ? quirks.objectPrelude : [];
    this.handle = createProgram(
      context,
      device,
      withPrelude(job.input, [...quirks.prelude, ...objectPrelude, ...options.directives]),
    );
    if (job.step === 'build')
      return compilerCall(api.clBuildProgram, [this.handle, ...target, NULL, NULL], takeStatus);
    for (const text of job.headers.values())
      inputs.push(createProgram(context, device, { kind: 'source', text }));
    const names = [...job.headers.keys()].map(cString);
    const headers =
      inputs.length > 0 ? ([words(inputs), addressesOf(names)] as const) : ([NULL, NULL] as const);
    return compilerCall(
      api.clCompileProgram,
      [this.handle, ...target, inputs.length, ...headers, NULL, NULL],
      takeStatus,
    );
  }

  outcome(): BuildOutcome {
    const { job, handle } = this;
    const log = this.log();
    const origin = originOf(job);
    // Built-in kernels need no build by the specification, though they do on PoCL.
    const needsNoBuild = origin.kind === 'builtIn' && this.status === errorCodes.CL_INVALID_OPERATION;
    if (handle && (this.status === CL.SUCCESS || needsNoBuild)) {
      const program = new NativeProgram(this.context, this.device, handle, origin);
      const isChecked = program.kernels.length > 0 && this.context.quirks.missesRecursion;
      const recursion = isChecked ? recursionIn(program) : null;
      if (recursion) return { program: null, log: recursion };
      this.handle = null;
      return { program, log };
    }
    if (this.status === errorCodes[badOptionsError[job.step]] || OPTION_FAULT_LOG.test(log))
      throw optionsRefused(job, log);
    if (!SOURCE_FAULTS.includes(this.status))
      throw Object.assign(driverError(this.status, job.step), { log });
    if (origin.kind === 'builtIn') {
      const reason = `The driver lists these built-in kernels, but failed to load them. ${log}`;
      throw new CLError('CL_OUT_OF_RESOURCES', reason.trim());
    }
    return { program: null, log: log || SILENT_FAULTS[job.step === 'link' ? 'link' : 'other'] };
  }

  cleanUp(): void {
    const { api } = this.context;
    if (this.handle) api.clReleaseProgram(this.handle);
    for (const input of this.inputs) api.clReleaseProgram(input);
    this.options?.release();
  }

  private log(): string {
    const { handle, context, device } = this;
    if (!handle) return '';
    const log = queryValue(
      (...args) => context.api.clGetProgramBuildInfo(handle, device.programHandle, ...args),
      CL.PROGRAM_BUILD_LOG,
      'string',
    );
    return log.trim() === '' ? '' : this.options!.restoreFolders(log);
  }
}

function withPrelude(input: ProgramInput, lines: readonly string[]): ProgramInput {
  if (input.kind !== 'source' || lines.length === 0) return input;
  return { kind: 'source', text: [...lines, '#line 1', input.text.replace(/^\uFEFF/, '')].join('\n') };
}

function originOf(job: BuildJob): Origin {
  if (job.step === 'link') {
    const origins = (job.inputs as readonly NativeProgram[]).map(({ origin }) => origin);
    const units = origins.flatMap((origin) => (origin.kind === 'built' ? origin.units : []));
    return { kind: 'built', units };
  }
  const { input, options } = job;
  if (input.kind === 'builtIn') return { kind: 'builtIn' };
  const headers = job.step === 'compile' ? job.headers : new Map<string, string>();
  return { kind: 'built', units: input.kind === 'source' ? [{ text: input.text, options, headers }] : [] };
}
