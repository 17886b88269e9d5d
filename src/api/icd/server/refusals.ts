/** Prints why calls are refused, since C sees only a code. */
import { isSwitchedOn } from '../../../host/environment';
import { STANDARD_ERROR, writeAll } from '../../../host/trace-files';
import type { LastError } from '../../c/last-error';

/** A program may try the same call in a loop. */
const MAX_REPEATS = 3;
const MAX_REMEMBERED = 1000;

export function say(text: string): void {
  writeAll(STANDARD_ERROR, `strictcl: ${text}\n`);
}

export class Refusals {
  private readonly isQuiet = isSwitchedOn('STRICTCL_QUIET');
  private readonly counts = new Map<string, number>();

  report({ message, log = '' }: LastError): void {
    if (this.isQuiet) return;
    const text = message.includes(log.trim()) ? message : `${message}\n${log}`;
    const count = (this.counts.get(text) ?? 0) + 1;
    if (this.counts.size === MAX_REMEMBERED) this.counts.clear();
    this.counts.set(text, count);
    if (count < MAX_REPEATS) say(text.trimEnd());
    else if (count === MAX_REPEATS) say(`${text.trimEnd()} (further repeats are not shown)`);
  }
}
