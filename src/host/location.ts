/** Where this code runs from: its own file in the package, a user's bundle, or a single executable. */
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';

/** A path or a `file:` URL. A thread or process that we start is given its starter's. */
export const codeLocation: string = typeof __filename === 'string' ? __filename : runningFile();

/** For a bundle that is an ES module. It has no `__filename`, and CommonJS sources cannot name `import.meta`. */
function runningFile(): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 1;
  Error.prepareStackTrace = (_error, [frame]) => frame!.getFileName();
  const file = new Error().stack!;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return file;
}

/** Finds packages at run time. Bundlers do not follow it, and it works in whatever format they write. */
export function runtimeRequire(): NodeJS.Require {
  return createRequire(codeLocation);
}

/** The folder of our built files, with a separator at its end. Null in a bundle, which also holds the user's code. */
export function ownFolder(): string | null {
  return codeLocation.endsWith(join('dist', 'host', 'location.js'))
    ? dirname(dirname(codeLocation)) + sep
    : null;
}
