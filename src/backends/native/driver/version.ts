/** Versions of OpenCL as numbers that compare, such as 120 for 1.2. */
import { makeVersion } from '../../translating/device-info';

export const VERSIONS = [100, 110, 120, 200, 210, 220, 300];
/** The oldest that this back end works with. */
export const OLDEST_VERSION = 120;

/** Reads "OpenCL 1.2 ..." as 120, and anything else as 0. */
export function parseVersion(text: string): number {
  const match = /^OpenCL (?:C )?(\d+)\.(\d)/.exec(text);
  return match ? Number(match[1]) * 100 + Number(match[2]) * 10 : 0;
}

export function spellVersion(version: number): string {
  return (version / 100).toFixed(1);
}

/** As a `cl_version`. */
export function packVersion(version: number): number {
  return makeVersion(Math.floor(version / 100), (version % 100) / 10);
}
