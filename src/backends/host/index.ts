/** The two back ends that need no driver. Each loads only its own half. */
import type { StartBackend } from '../backend';

export const startCpu: StartBackend = () =>
  (require('./cpu/platform') as typeof import('./cpu/platform')).cpuPlatforms(
    process.env.STRICTCL_CHECK ?? '',
  );

export const startNull: StartBackend = () =>
  (require('./null/platform') as typeof import('./null/platform')).nullPlatforms(
    process.env.STRICTCL_PROFILE?.trim(),
  );
