/** The pass-through to the installed OpenCL drivers. */
import type { StartBackend } from '../backend';
import { openLoader } from './loader';
import { openPlatforms } from './platform';

export const startNative: StartBackend = () => openPlatforms(openLoader());
