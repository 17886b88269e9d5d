/** As measured on PoCL 3.1, 5.0 and 7.1. The release that mended a fault is read from PoCL's source. */

import { operatingSystem } from '../../../host/system';
import { CL } from '../../../spec/constants';
import type { BuildJob } from '../../backend';
import type { Command, ImageFill } from '../../command';
import type { NativeImage } from '../memory/image';
import { copyByWayOfTemporary, copyOnOwners } from './owners';
import { checkPoclBinary } from './pocl-binary';
import { NO_QUIRKS, type Quirks } from './quirks';

/** Valid options that PoCL refuses. They only permit optimisations, so leaving them out changes no promise. */
const UNKNOWN_TO_COMPILER = ['-cl-no-subgroup-ifp'];
const UNKNOWN_TO_LINKER = [
  ...UNKNOWN_TO_COMPILER,
  '-cl-denorms-are-zero',
  '-cl-no-signed-zeros',
  '-cl-unsafe-math-optimizations',
  '-cl-finite-math-only',
  '-cl-fast-relaxed-math',
];

/** Options that PoCL expands in a buffer of fixed size. It aborts when repeats overflow that. */
const ONLY_ONCE = /^(-g|-cl-denorms-are-zero$)/;

const NORMALISED_SCALES = new Map<number, number>([
  [CL.UNORM_INT8, 255],
  [CL.UNORM_INT16, 65535],
  [CL.SNORM_INT8, 127],
  [CL.SNORM_INT16, 32767],
]);

/**
 * The library declares these for 1D image buffers without defining them, so a kernel that calls one builds, and aborts at
 * its launch. All images have one descriptor. A `gnu_inline` definition is never emitted, and so cannot clash in a link.
 */
const IMAGE_BUFFER_QUERIES = [
  '#if defined(__IMAGE_SUPPORT__) && __OPENCL_C_VERSION__ >= 120',
  ...queriesFor('read_only'),
  ...queriesFor('write_only'),
  '#ifdef __opencl_c_read_write_images',
  ...queriesFor('read_write'),
  '#endif',
  '#endif',
];

function queriesFor(access: string): string[] {
  return ['get_image_width', 'get_image_channel_order', 'get_image_channel_data_type'].map(
    (query) =>
      `extern __inline__ __attribute__((overloadable, gnu_inline, always_inline)) int ${query}(__${access} image1d_buffer_t i) ` +
      `{ return ${query}(__builtin_astype(i, __${access} image1d_t)); }`,
  );
}

/** A kernel that asks for its offsets in a loop builds, and fails at its launch. With constant axes it works. */
const OFFSET_BY_CONSTANT_AXES = [
  'extern __inline__ __attribute__((gnu_inline, always_inline)) size_t __strictcl_offset(uint __axis) { return ' +
    `${[0, 1, 2].map((axis) => `get_global_offset(${axis}) * (__axis == ${axis})`).join(' + ')}; }`,
  '#undef get_global_offset',
  '#define get_global_offset __strictcl_offset',
];

function preludeOf(majorVersion: number): readonly string[] {
  if (majorVersion >= 7) return OFFSET_BY_CONSTANT_AXES;
  return majorVersion >= 3 && majorVersion < 6 ? IMAGE_BUFFER_QUERIES : [];
}

export function poclQuirks(majorVersion: number): Quirks {
  return {
    ...POCL_QUIRKS,
    missesQuotedFolders: majorVersion < 4 && operatingSystem() === 'linux',
    // It names a file after each kernel, and aborts when it compiles one whose name is too long for that.
    longestKernelName: majorVersion < 4 ? 252 : Infinity,
    missesRecursion: majorVersion < 7,
    failsLaunchesSilently: majorVersion >= 7,
    prelude: preludeOf(majorVersion),
    // Without optimisation, PoCL 7 cannot launch a kernel whose helper calls a work-item function.
    acceptableOptions: (words, step) =>
      acceptableOptions(words, step).filter((word) => majorVersion < 7 || word !== '-cl-opt-disable'),
  };
}

const POCL_QUIRKS: Quirks = {
  ...NO_QUIRKS,
  knowsOnlyRootDevices: true,
  refusesUnnormalisedRepeat: true,
  lacksImagesOverSubBuffers: true,
  misreadsTypedefs: true,
  ignoresArgumentSizes: true,
  // Asking for a binary compiles the kernels again, and a running launch then releases the wrong build.
  abortsOnBinaryDuringLaunch: true,
  noDeviceHint: ', as when it cannot write its cache under HOME (POCL_CACHE_DIR names another folder)',
  garblesQuotes: true,
  runsKernelsOnDefaultStacks: true,
  builtInPrefix: '_cl_',
  trialMayFail: false,
  // LLVM deletes its temporary files on SIGINT, even if the program handles the signal.
  interruptedBuildLog: /unable to rename temporary/,
  // Without the option on its link too, it hides the info.
  argumentInfoAttempts: () => [true],
  acceptableOptions,
  // It trusts every length in a binary, hands its bitcode to LLVM, and copies its files into a cache that later builds
  // use.
  needsTrial(binary) {
    checkPoclBinary(binary);
    return true;
  },
  restate,
  detour: copyByWayOfTemporary,
};

function acceptableOptions(words: readonly string[], step: BuildJob['step']): string[] {
  const unknown = step === 'link' ? UNKNOWN_TO_LINKER : UNKNOWN_TO_COMPILER;
  const seen = new Set<string>();
  const isRepeat = (word: string) => {
    const option = ONLY_ONCE.exec(word)?.[0];
    if (!option) return false;
    const wasSeen = seen.has(option);
    seen.add(option);
    return wasSeen;
  };
  return words.filter((word) => !unknown.includes(word) && !isRepeat(word));
}

/** PoCL crashes on a sub-buffer in a rectangular or image copy, and on filling a 1D image buffer. */
function restate(command: Command): Command {
  const restated = copyOnOwners(command);
  return restated.kind === 'fillImage' ? { ...restated, color: preRounded(restated) } : restated;
}

/**
 * PoCL truncates a normalised colour where it must round. A quarter step past the right value comes out right either
 * way.
 */
function preRounded({ image, color }: ImageFill): Uint8Array {
  const scale = NORMALISED_SCALES.get((image as NativeImage).format.channelType);
  if (!scale) return color;
  const channels = new Float32Array(color.slice().buffer).map((channel) => {
    const steps = Math.round(Math.abs(channel) * scale);
    return (Math.sign(channel) * (steps + 0.25)) / scale;
  });
  return new Uint8Array(channels.buffer);
}
