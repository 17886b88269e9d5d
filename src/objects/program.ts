import type { BackendProgram, BuildJob, BuildOutcome, ProgramInput } from '../backends/backend';
import { CLError } from '../common/error';
import type { KernelSignature } from '../compiler/signature';
import { CL } from '../spec/constants';
import type { Context } from './context';
import type { Device } from './device';
import { CLObject } from './object';

export type ProgramOrigin =
  | { readonly kind: 'source'; readonly text: string }
  | { readonly kind: 'il'; readonly bytes: Uint8Array; readonly constants: Map<number, Uint8Array> }
  | { readonly kind: 'binary'; readonly binaries: ReadonlyMap<Device, Uint8Array> }
  | { readonly kind: 'builtIn' | 'link' };

/** A program's build state on one device. */
export class DeviceBuild {
  status: number = CL.BUILD_NONE;
  options = '';
  log = '';
  backend: BackendProgram | null = null;
  private kernelsByName: ReadonlyMap<string, KernelSignature> | null = null;

  get binaryType(): number {
    return this.backend?.binaryType ?? CL.PROGRAM_BINARY_TYPE_NONE;
  }

  /** A loaded binary is not an executable until it has been built. */
  get executable(): BackendProgram | null {
    const built = this.status === CL.BUILD_SUCCESS && this.binaryType === CL.PROGRAM_BINARY_TYPE_EXECUTABLE;
    return built ? this.backend : null;
  }

  /** Finds a kernel of the executable. */
  kernelNamed(name: string): KernelSignature | undefined {
    const { executable } = this;
    if (!executable) return undefined;
    this.kernelsByName ??= new Map(executable.kernels.map((signature) => [signature.name, signature]));
    return this.kernelsByName.get(name);
  }

  accept(options: string, { program, log }: BuildOutcome): void {
    this.backend?.release();
    this.backend = program;
    this.kernelsByName = null;
    this.status = program ? CL.BUILD_SUCCESS : CL.BUILD_ERROR;
    this.options = options;
    this.log = log;
  }
}

const failureOfStep = {
  build: 'CL_BUILD_PROGRAM_FAILURE',
  compile: 'CL_COMPILE_PROGRAM_FAILURE',
  link: 'CL_LINK_PROGRAM_FAILURE',
} as const;

export type BuildJobs = ReadonlyMap<Device, BuildJob>;

export class Program extends CLObject<'program'> {
  static readonly kind = { name: 'program', label: 'CLProgram', invalid: 'CL_INVALID_PROGRAM' } as const;
  /** A separate object, so that a collected kernel can lower the count without referring to the program. */
  readonly kernels = { count: 0 };
  private readonly builds: ReadonlyMap<Device, DeviceBuild>;

  constructor(
    readonly context: Context,
    readonly devices: readonly Device[],
    readonly origin: ProgramOrigin,
  ) {
    const builds = new Map(devices.map((device) => [device, new DeviceBuild()]));
    super(Program.kind, { release: releaseBuilds.bind(null, builds) }, [context]);
    this.builds = builds;
  }

  /** The build that serves a device. A sub-device without one of its own has that of the nearest device above it. */
  on(device: Device): DeviceBuild {
    for (let owner: Device | null = device; owner; owner = owner.parent) {
      const build = this.builds.get(owner);
      if (build && (build.backend || build.status !== CL.BUILD_NONE)) return build;
    }
    return this.ownBuild(device);
  }

  ownBuild(device: Device): DeviceBuild {
    return this.builds.get(device)!;
  }

  /** Only for a program made from source, IL or binaries. */
  inputFor(device: Device): ProgramInput {
    const { origin } = this;
    if (origin.kind === 'binary') return { kind: 'binary', bytes: origin.binaries.get(device)! };
    return origin.kind === 'il'
      ? { ...origin, constants: new Map(origin.constants) }
      : (origin as ProgramInput);
  }

  /** The kernels of all its executables, one for each name. */
  signatures(): KernelSignature[] {
    const all = this.devices.flatMap((device) => this.on(device).executable?.kernels ?? []);
    return [...new Map(all.map((signature) => [signature.name, signature])).values()];
  }

  requireExecutable(): void {
    if (this.devices.some((device) => this.on(device).executable)) return;
    throw new CLError('CL_INVALID_PROGRAM_EXECUTABLE', 'program has not been built into an executable');
  }

  /** Completes a new program, and releases it if that fails. */
  initialise(step: () => void): this {
    try {
      step();
      return this;
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** @returns The failure, if the code has faults. Anything else that goes wrong is thrown. */
  run(jobs: BuildJobs): CLError | null {
    for (const [device, job] of jobs) {
      this.ownBuild(device).accept(job.options, this.context.backend.build(device.backend, job));
    }
    return this.failureOf(jobs);
  }

  async runAsync(jobs: BuildJobs): Promise<CLError | null> {
    this.hold();
    try {
      const runs = await Promise.allSettled([...jobs].map(([device, job]) => this.runOneAsync(device, job)));
      for (const run of runs) if (run.status === 'rejected') throw run.reason;
      return this.failureOf(jobs);
    } finally {
      this.drop();
    }
  }

  private async runOneAsync(device: Device, job: BuildJob): Promise<void> {
    const build = this.ownBuild(device);
    const before = build.status;
    build.status = CL.BUILD_IN_PROGRESS;
    try {
      build.accept(job.options, await this.context.backend.buildAsync(device.backend, job));
    } catch (error) {
      build.status = before;
      throw error;
    }
  }

  private failureOf(jobs: BuildJobs): CLError | null {
    const failed = [...jobs].filter(([device]) => this.on(device).status === CL.BUILD_ERROR);
    if (failed.length === 0) return null;
    const { step } = failed[0]![1];
    const log = [...new Set(failed.map(([device]) => this.on(device).log))].join('\n');
    return Object.assign(new CLError(failureOfStep[step], `the program did not ${step}: see its log`), {
      log,
    });
  }
}

function releaseBuilds(builds: ReadonlyMap<Device, DeviceBuild>): void {
  for (const build of builds.values()) build.backend?.release();
}
