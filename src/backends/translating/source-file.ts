import type { Files } from '../../compiler/files';
import { MAX_SOURCE_SIZE } from '../../compiler/front/preprocess/limits';
import { pathFrom, paths, readTextFile, realPathOf, sizeOfPlainFile } from '../../host/files';

const MAX_BYTES_PER_CHARACTER = 3;

/** Reads a kernel file or a header. Undefined if there is none. */
export function readSourceFile(path: string): string | undefined {
  const size = sizeOfPlainFile(path);
  if (size === undefined) return undefined;
  if (size > MAX_BYTES_PER_CHARACTER * MAX_SOURCE_SIZE)
    throw new Error(`its ${size} bytes are over the limit of ${MAX_SOURCE_SIZE} characters`);
  return readTextFile(path);
}

/** The disk, for `#include`. */
export const sourceFiles: Files = { read: readSourceFile, identify: realPathOf, paths };

/** The same, where relative paths start from `folder`, whatever the working folder is by then. */
export function sourceFilesIn(folder: string): Files {
  return {
    read: (path) => readSourceFile(pathFrom(folder, path)),
    identify: (path) => realPathOf(pathFrom(folder, path)),
    paths,
  };
}
