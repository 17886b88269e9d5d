/** The pass-through to the installed OpenCL drivers. */
import type { StartBackend } from '../backend';
import { openLoader } from './loader';
import { openPlatforms } from './platform';
import { oneThreadAtATime } from './start-lock';

export const startNative: StartBackend = () => oneThreadAtATime(() => openPlatforms(openLoader()));
