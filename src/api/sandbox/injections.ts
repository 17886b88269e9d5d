import { CLError } from '../../common/error';
import { nearest } from '../../common/nearest';
import { prototypes } from '../../frontend/prototypes';
import { type ErrorName, errorCodes } from '../../spec/errors';
import { mismatch, requireCount, requireOptions } from '../compute/checks';
import { refusal } from '../compute/errors';
import type { FailOptions } from './types';

interface Injection {
  readonly name: string;
  readonly status: ErrorName;
  skip: number;
  times: number;
}

/** The errors that a test has asked for. Each counts the calls from when it was added. */
export class Injections {
  private pending: Injection[] = [];

  add(name: string, status: string, options: FailOptions = {}): void {
    requireKey(prototypes, name, 'name', "a function's name in C");
    requireKey(errorCodes, status, 'status', "an error's name");
    const { skip = 0, times = 1 } = requireOptions(options, 'the options object', ['skip', 'times']);
    requireCount(skip, 'skip');
    if (times !== Infinity) requireCount(times, 'times');
    if (times > 0) this.pending.push({ name, status: status as ErrorName, skip, times });
  }

  /** If several are due, the oldest is thrown and the others wait for the next call. */
  throwIfDue(name: string): void {
    const [due] = this.pending.filter((injection) => injection.name === name && injection.skip-- <= 0);
    if (!due) return;
    if (--due.times === 0) this.pending = this.pending.filter((injection) => injection !== due);
    throw new CLError(due.status, 'the sandbox has injected this error');
  }
}

/** A mistyped name would make a test pass without its error. */
function requireKey(table: object, key: unknown, name: string, wanted: string): void {
  if (typeof key !== 'string') throw mismatch(name, wanted, key);
  if (Object.hasOwn(table, key)) return;
  throw refusal(
    `${name} is ${JSON.stringify(key)}, which is not ${wanted}. The nearest is ${nearest(key, Object.keys(table))}`,
  );
}
