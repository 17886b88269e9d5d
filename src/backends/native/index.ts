/**
 * The pass-through to the installed OpenCL drivers. Its folders import only from those below them:
 *
 *   queue/     commands, events, and transfers through staging memory
 *   programs/  builds, binaries and kernels
 *   quirks/    each driver's faults, and the ways around them
 *   memory/    buffers, images and shared virtual memory
 *   driver/    loading the library, and calling C
 */
import { CLError } from '../../common/error';
import { loadKoffi } from '../../host/addons';
import type { StartBackend } from '../backend';

export const startNative: StartBackend = () => {
  requireKoffi();
  const { findPlatforms } = require('./platform') as typeof import('./platform');
  const { oneThreadAtATime } = require('./driver/start-lock') as typeof import('./driver/start-lock');
  return oneThreadAtATime(findPlatforms);
};

/** Before the files that import it, so that its absence is explained. */
function requireKoffi(): void {
  try {
    loadKoffi();
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    const advice = 'Install strictcl again on this machine, with its optional dependencies.';
    throw new CLError('CL_PLATFORM_NOT_FOUND_KHR', `koffi cannot load (${cause}). ${advice}`);
  }
}
