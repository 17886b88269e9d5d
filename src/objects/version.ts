import type { ApiVersion } from '../spec/info-types';

/** The version in a platform's or device's `OpenCL 1.2 ...`. Such versions can be compared as strings. */
export function parseApiVersion(text: string): ApiVersion {
  const version = /^OpenCL (\d\.\d)/.exec(text)?.[1] ?? '1.0';
  return (version > '3.0' ? '3.0' : version) as ApiVersion;
}
