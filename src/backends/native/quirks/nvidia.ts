/** As measured on NVIDIA's driver 580. */
import type { BuildJob } from '../../backend';
import type { Command } from '../../command';
import type { NativeMemory } from '../memory/memory';
import { imageArrayDetour } from './nvidia-images';
import { rectangleInPieces } from './nvidia-rectangles';
import { anyOnOwners, copyByWayOfTemporary } from './owners';
import { NO_QUIRKS, type Quirks } from './quirks';

/** A function like `void name()`, which may be a kernel. */
const WITHOUT_PARAMETERS = /\bvoid\b[^;{}()]{1,300}\(\s*(void\s*)?\)/;

export const NVIDIA_QUIRKS: Quirks = {
  ...NO_QUIRKS,
  remembersSvmArguments: true,
  needsOverlapsFreedNewestFirst: true,
  blocksBehindWork: true,
  hidesBadOptions: true,
  garblesQuotes: true,
  trialMayFail: false,
  argumentInfoAttempts,
  // The driver refuses this one, which only permits an optimisation.
  acceptableOptions: (words) => words.filter((word) => word !== '-cl-no-subgroup-ifp'),
  // Objects and libraries are bitcode, whose damage aborts the link. Text that is cut short shows only at the build.
  needsTrial: (binary) => !isWholeExecutable(binary),
  kernelNamesIn,
  restate,
  detour: (command, context) =>
    copyByWayOfTemporary(command, context) ??
    rectangleInPieces(command) ??
    imageArrayDetour(command, context),
};

/**
 * With argument info, the driver cannot build a kernel that has no parameters. A compile only shows that at its link,
 * too late for a second attempt, so there the source decides.
 */
function argumentInfoAttempts(job: BuildJob): readonly boolean[] {
  if (job.step === 'link' || job.input.kind !== 'source') return NO_QUIRKS.argumentInfoAttempts(job);
  if (job.step === 'build') return [true, false];
  return [![job.input.text, ...job.headers.values()].some((text) => WITHOUT_PARAMETERS.test(text))];
}

function restate(command: Command): Command {
  // Releasing a sub-buffer can crash after commands have used both it and its relatives.
  if (command.kind !== 'migrate') return anyOnOwners(command);
  // Migrating one crashes or is refused. A migration is only a hint: memory also moves when a command needs it.
  const memories = command.memories.filter((memory) => !(memory as NativeMemory).place);
  return memories.length > 0 ? { ...command, memories } : { kind: 'marker' };
}

/** Asked for the number of kernels, the driver overruns its heap on a long name. Asked for no names, it crashes. */
function kernelNamesIn(binary: Buffer): string[] | null {
  if (!isWholeExecutable(binary)) return null;
  const entries = binary.toString().matchAll(/^(?:\.\w+\s+)*\.entry\s+([^\s(]+)/gm);
  return [...new Set(Array.from(entries, ([, name]) => name!))];
}

/** The driver's executables are PTX text that opens with a comment and closes with a NUL. */
function isWholeExecutable(binary: Buffer): boolean {
  return binary.toString('latin1', 0, 2) === '//' && binary.at(-1) === 0;
}
