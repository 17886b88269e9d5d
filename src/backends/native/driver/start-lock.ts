import { closeFolder, openFolder } from '../../../host/files';
import { koffiWithLargeStacks } from '../../../host/koffi-stacks';

const LOCK_EX = 2;

/**
 * Runs `start` in one thread of the process at a time. While one thread initialises PoCL, the others see no devices, or
 * half-made ones. The lock is on a file, because threads share no memory that we could use. Node closes the file, and
 * so frees the lock, even if the thread is terminated.
 */
export function oneThreadAtATime<Result>(start: () => Result): Result {
  const folder = openFolder('/proc/self');
  if (folder === null) return start();
  try {
    koffiWithLargeStacks().load(null).func('int flock(int, int)')(folder, LOCK_EX);
    return start();
  } finally {
    closeFolder(folder);
  }
}
