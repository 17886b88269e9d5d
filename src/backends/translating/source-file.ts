import { readFileSync, statSync } from 'node:fs';
import { MAX_SOURCE_SIZE } from '../../compiler/preprocess/limits';

const MAX_BYTES_PER_CHARACTER = 3;
const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Reads a kernel file as an editor saved it: UTF-8, or UTF-16 with a byte-order mark. Undefined if there is none. */
export function readSourceFile(path: string): string | undefined {
  const size = sizeOfFile(path);
  if (size === undefined) return undefined;
  if (size > MAX_BYTES_PER_CHARACTER * MAX_SOURCE_SIZE)
    throw new Error(`its ${size} bytes are over the limit of ${MAX_SOURCE_SIZE} characters`);
  const bytes = readFileSync(path);
  return new TextDecoder(ENCODING_BY_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8').decode(bytes);
}

/** Folders, pipes and devices count as absent: reading one could block for ever. */
function sizeOfFile(path: string): number | undefined {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status?.isFile() ? status.size : undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}
