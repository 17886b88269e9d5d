/**
 * The pass-through to the installed OpenCL drivers. Its folders import only from those below them:
 *
 *   queue/     commands, events, and transfers through staging memory
 *   programs/  builds, binaries and kernels
 *   quirks/    each driver's faults, and the ways around them
 *   memory/    buffers, images and shared virtual memory
 *   driver/    loading the library, and calling C
 */
import type { StartBackend } from '../backend';

export const startNative: StartBackend = () => {
  const { findPlatforms } = require('./platform') as typeof import('./platform');
  const { oneThreadAtATime } = require('./driver/start-lock') as typeof import('./driver/start-lock');
  return oneThreadAtATime(findPlatforms);
};
