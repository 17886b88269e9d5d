/** As measured on PoCL 3.1. */
import { relative } from 'node:path';
import { CL } from '../../../spec/constants';
import type { BuildJob } from '../../backend';
import type { Command, ImageFill } from '../../command';
import type { NativeImage } from '../image';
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

export const POCL_QUIRKS: Quirks = {
  ...NO_QUIRKS,
  knowsOnlyRootDevices: true,
  refusesUnnormalisedRepeat: true,
  lacksImagesOverSubBuffers: true,
  misreadsTypedefs: true,
  ignoresArgumentSizes: true,
  // It compiles for the binary, and a launch that was running meanwhile releases that build for its own.
  abortsOnBinaryDuringLaunch: true,
  noDeviceHint: ', as when it cannot write its cache under HOME (POCL_CACHE_DIR names another folder)',
  // It names a file after each kernel, and aborts at the first launch if the name is too long for that.
  longestKernelName: 252,
  // LLVM deletes its temporary files on SIGINT, even if the program handles the signal.
  interruptedBuildLog: /unable to rename temporary/,
  // Without the option on its link too, it hides the info.
  argumentInfoAttempts: () => [true],
  acceptableOptions,
  // It trusts every length in a binary, hands its bitcode to LLVM, and copies its files into a cache that later builds use.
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
  return words.map(withBareFolder).filter((word) => !unknown.includes(word) && !isRepeat(word));
}

/** PoCL turns quotes into spaces, and so finds no quoted folder. A relative path avoids the spaces of the working folder. */
function withBareFolder(word: string, at: number, words: readonly string[]): string {
  const flag = words[at - 1] === '-I' ? '' : '-I';
  if (!word.startsWith(flag) || !word.includes('"')) return word;
  const folder = word.slice(flag.length).replaceAll('"', '');
  const bare = [folder, `./${relative('.', folder)}`].find((path) => /^\S+$/.test(path));
  return bare ? flag + bare : word;
}

/** PoCL crashes on a sub-buffer in a rectangular or image copy, and on filling a 1D image buffer. */
function restate(command: Command): Command {
  const restated = copyOnOwners(command);
  return restated.kind === 'fillImage' ? { ...restated, color: preRounded(restated) } : restated;
}

/** PoCL truncates a normalised colour where it must round. A quarter step past the right value comes out right either way. */
function preRounded({ image, color }: ImageFill): Uint8Array {
  const scale = NORMALISED_SCALES.get((image as NativeImage).format.channelType);
  if (!scale) return color;
  const channels = new Float32Array(color.slice().buffer).map((channel) => {
    const steps = Math.round(Math.abs(channel) * scale);
    return (Math.sign(channel) * (steps + 0.25)) / scale;
  });
  return new Uint8Array(channels.buffer);
}
