/** What the disk cache holds of a program, and under which keys. */
import { digest as compilerDigest } from '../../compiler/embedded';
import { milliseconds } from '../../host/clock';
import { sha256 } from '../../host/digest';
import { isCacheOn, readCached, writeCached } from '../../host/disk-cache';
import { ENGINE_VERSION } from '../../host/system';
import type { Built, ProgramSummary, Recipe } from './recipe';
import { sourceFilesIn } from './source-file';

/** What takes less to make is not worth a file. */
const LEAST_MILLISECONDS = 2;
const USES_THE_CLOCK = /__(DATE|TIME|TIMESTAMP)__/;

interface BuildEntry {
  /** The digest of each file that was read, by its path. */
  readonly files: readonly (readonly [string, string | undefined])[];
  readonly summary: ProgramSummary;
  readonly log: string;
}

const digestOf = (text: string | undefined): string | undefined => (text === undefined ? text : sha256(text));
const filesOf = (recipe: Recipe) => (recipe.kind === 'source' ? [...(recipe.files ?? [])] : []);
const digestsOf = (recipe: Recipe): BuildEntry['files'] =>
  filesOf(recipe).map(([path, text]) => [path, digestOf(text)]);

/** Without its files, which are only known once it has been built. */
function keyOfBuild(recipe: Recipe): string {
  const head = JSON.stringify([compilerDigest, ENGINE_VERSION, recipe.target, recipe.kind]);
  return recipe.kind === 'binary'
    ? sha256(head, recipe.bytes)
    : sha256(head, JSON.stringify([recipe.options, recipe.text]));
}

/** What the keys of its kernels start from. Null if nothing of it may be kept. */
export function keyOfProgram(recipe: Recipe): string | null {
  if (!isCacheOn()) return null;
  const texts =
    recipe.kind === 'source' ? [recipe.text, recipe.options, ...filesOf(recipe).map(([, text]) => text)] : [];
  if (texts.some((text) => text && USES_THE_CLOCK.test(text))) return null;
  return sha256(keyOfBuild(recipe), JSON.stringify(digestsOf(recipe)));
}

export function findBuild(recipe: Recipe): Built | undefined {
  const entry = isCacheOn() ? readCached<BuildEntry>(keyOfBuild(recipe)) : undefined;
  if (!entry) return undefined;
  const { summary, log } = entry;
  if (recipe.kind === 'binary') return { recipe, summary, log };
  const disk = sourceFilesIn(recipe.folder);
  const files = new Map<string, string | undefined>();
  try {
    for (const [path, digest] of entry.files) {
      files.set(path, disk.read(path));
      if (digestOf(files.get(path)) !== digest) return undefined;
    }
  } catch {
    // The build will say what is wrong with the file.
    return undefined;
  }
  return { recipe: { ...recipe, files }, summary, log };
}

export function keepBuild({ recipe, summary, log }: Built, startedAt: number): void {
  if (summary && isWorthKeeping(startedAt) && keyOfProgram(recipe))
    writeCached(keyOfBuild(recipe), { files: digestsOf(recipe), summary, log } satisfies BuildEntry);
}

export const isWorthKeeping = (startedAt: number): boolean =>
  milliseconds() - startedAt >= LEAST_MILLISECONDS;
