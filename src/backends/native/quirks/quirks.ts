/** Where a driver departs from the specification, or cannot be trusted. docs/native.md lists the faults behind these. */
import type { BackendContext, BackendMemory, BuildJob } from '../../backend';
import type { Command } from '../../command';

/** Commands that, one after the other, do the work of one. None of them may need the same detour again. */
export interface Detour {
  readonly commands: readonly Command[];
  /** Memory that only they use, for the caller to release. */
  readonly temporary?: BackendMemory;
}

export interface Quirks {
  /** Contexts and programs must name the root of a sub-device. */
  readonly knowsOnlyRootDevices: boolean;
  /** Makes no sampler that repeats with coordinates that are not normalised. */
  readonly refusesUnnormalisedRepeat: boolean;
  readonly lacksImagesOverSubBuffers: boolean;
  /** Knows an image or sampler parameter by the name of its type, and reads the wrong memory behind a typedef. */
  readonly misreadsTypedefs: boolean;
  /** Takes a value of any size for a struct or typedef parameter. */
  readonly ignoresArgumentSizes: boolean;
  /** Refuses to launch with a buffer for a parameter that once had an SVM pointer. */
  readonly remembersSvmArguments: boolean;
  /** Can crash when a sub-buffer is freed before a newer one that overlaps it. */
  readonly needsOverlapsFreedNewestFirst: boolean;
  readonly abortsOnBinaryDuringLaunch: boolean;
  /** Answers a bad option of a link as it does a fault in the programs, and ignores one for a binary or IL. */
  readonly hidesBadOptions: boolean;
  /** Drops or splits at the quotes in an option, so macros are defined in the source, and folders are quoted by us. */
  readonly garblesQuotes: boolean;
  /** Finds no include folder whose path has a space, however it is quoted. */
  readonly missesQuotedFolders: boolean;
  /** Reuses a cached build although an included file has changed, unless it is given an include folder. */
  readonly cachesDespiteIncludes: boolean;
  /** Lines to put before every source. */
  readonly prelude: readonly string[];
  /** Further lines, for a source that is compiled in order to be linked. */
  readonly objectPrelude: readonly string[];
  /** What the driver's macros put before the name of a built-in function, wherever a source uses that name. */
  readonly builtInPrefix: string | null;
  /** Whether a binary that fails to build in its trial may still be whole, and only need options. */
  readonly trialMayFail: boolean;
  /** Starts its threads, with the system's default stacks, when it is first asked for its devices. */
  readonly runsKernelsOnDefaultStacks: boolean;
  /** Builds a recursive program, and crashes at its first launch. */
  readonly missesRecursion: boolean;
  /** Can fail a launch, and tell of it only in the launch's event. */
  readonly failsLaunchesSilently: boolean;
  /** Makes calls that need not block wait for running kernels, or for a build on another thread. */
  readonly blocksBehindWork: boolean;
  /** Completes "has no device" with the usual cause. */
  readonly noDeviceHint: string;
  /** In bytes. */
  readonly longestKernelName: number;
  /** For a driver that must not be asked for them. Gives null for a binary that it cannot read. */
  readonly kernelNamesIn: ((binary: Buffer) => string[] | null) | null;
  /** The log of a build that failed for a reason outside the source, and may succeed when repeated. */
  readonly interruptedBuildLog: RegExp | null;

  /** Whether to ask for argument info, for each attempt at a job. */
  argumentInfoAttempts(job: BuildJob): readonly boolean[];
  acceptableOptions(
    words: readonly string[],
    step: BuildJob['step'],
    refuse: (reason: string) => never,
  ): readonly string[];
  /** Whether a binary must be tried in another process first. Throws CL_INVALID_BINARY for damage that shows at once. */
  needsTrial(binary: Buffer): boolean;
  /** The same command, in terms that the driver gets right. */
  restate(command: Command): Command;
  /** For a restated command that the driver still gets wrong. */
  detour(command: Command, context: BackendContext): Detour | null;
}

export const NO_QUIRKS: Quirks = {
  knowsOnlyRootDevices: false,
  refusesUnnormalisedRepeat: false,
  lacksImagesOverSubBuffers: false,
  misreadsTypedefs: false,
  ignoresArgumentSizes: false,
  remembersSvmArguments: false,
  needsOverlapsFreedNewestFirst: false,
  abortsOnBinaryDuringLaunch: false,
  hidesBadOptions: false,
  garblesQuotes: false,
  missesQuotedFolders: false,
  cachesDespiteIncludes: false,
  prelude: [],
  objectPrelude: [],
  builtInPrefix: null,
  trialMayFail: true,
  runsKernelsOnDefaultStacks: false,
  missesRecursion: false,
  failsLaunchesSilently: false,
  blocksBehindWork: false,
  noDeviceHint: '',
  longestKernelName: Infinity,
  kernelNamesIn: null,
  interruptedBuildLog: null,
  argumentInfoAttempts: (job) => [job.step !== 'link'],
  acceptableOptions: (words) => words,
  needsTrial: () => true,
  restate: (command) => command,
  detour: () => null,
};
