import { codeLocation } from './location';

/**
 * The program of a thread or a process, with all that it imports. It travels as text, so that a bundle needs no other
 * file. For each `NAME.script.d.ts`, the build makes one of `NAME.ts`.
 */
export interface Script {
  /** Its name in stack traces. */
  readonly name: string;
  /** Read at the first call. */
  text(): string;
}

/** The code to run. It looks for addons where this thread does. */
export function sourceOf(script: Script): string {
  const location = JSON.stringify(codeLocation);
  return `(function (__filename) {${script.text()}\n})(${location});\n//# sourceURL=${script.name}\n`;
}
