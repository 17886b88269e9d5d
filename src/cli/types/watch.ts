import { sourceFiles } from '../../backends/translating/source-file';
import type { Files } from '../../compiler/files';

const POLL_MILLISECONDS = 200;

/**
 * Runs `work` now, and whenever a file that it read, or looked for, has changed. Comparing the texts misses no change
 * during the work, and needs nothing of the editor or the file system.
 */
export function watch(work: (files: Files) => void): void {
  const seen = new Map<string, string | undefined>();
  const files: Files = {
    ...sourceFiles,
    read(path) {
      if (!seen.has(path)) seen.set(path, stateOf(path));
      return sourceFiles.read(path);
    },
  };
  work(files);
  setInterval(() => {
    if ([...seen].every(([path, state]) => stateOf(path) === state)) return;
    seen.clear();
    work(files);
  }, POLL_MILLISECONDS);
}

function stateOf(path: string): string | undefined {
  try {
    return sourceFiles.read(path);
  } catch (error) {
    return (error as Error).message;
  }
}
