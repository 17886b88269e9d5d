/** A variable that nothing reads would pass for a check that found nothing, or for a device that was used. */
import { warnOnce } from '../host/warnings';
import type { BackendName } from './backend';

/** Each of the package's variables, with the back end that reads it if only one does. */
const readers: Readonly<Record<string, BackendName | null>> = {
  STRICTCL_BACKEND: null,
  STRICTCL_OPENCL_LIBRARY: 'native',
  STRICTCL_ADAPTER: 'webgpu',
  STRICTCL_CHECK: 'cpu',
  STRICTCL_PROFILE: 'null',
  STRICTCL_TRACE: null,
  STRICTCL_LEAKS: null,
};

/** The project's own scripts and tests read these. */
const ofTheProject = /^STRICTCL_(TEST_\w+|\w+_PREFIX|REQUIRE_BACKENDS|OUTCOMES)$/;

export function warnOfIgnoredVariables(chosen: readonly BackendName[]): void {
  for (const [given, value] of Object.entries(process.env)) {
    if (!/^STRICTCL_/i.test(given) || !value?.trim()) continue;
    const variable = process.platform === 'win32' ? given.toUpperCase() : given;
    const reader = readers[variable];
    if (reader && !chosen.includes(reader)) {
      warnOnce(
        `${variable} has no effect on the ${chosen.join(' or ')} back end: set STRICTCL_BACKEND=${reader}`,
      );
    } else if (reader === undefined && !ofTheProject.test(variable)) {
      warnOnce(`${variable} has no effect: the variables are ${Object.keys(readers).join(', ')}`);
    }
  }
}
