/** Checks of the plain values that this API takes. */

import { describe, withArticle } from '../../frontend/decode/argument-error';
import { isRecord } from '../../frontend/decode/is-record';
import { decodeSignal, type WaitOptions } from '../../frontend/decode/signal';
import { refusal, withComputeErrors } from './errors';

export function mismatch(name: string, wanted: string, value: unknown): Error {
  return refusal(`${name} must be ${wanted}, but is ${describeGiven(value)}`);
}

function describeGiven(value: unknown): string {
  const described = describe(value);
  const type = described === 'an object' && Object.getPrototypeOf(value)?.constructor?.name;
  return type && type !== 'Object' ? withArticle(type) : described;
}

/**
 * Refuses extra arguments. If they were ignored, `fill(buffer, 0, start, end)` would fill the whole buffer.
 * @param usage Such as `fill(target, value)`.
 */
export function requireNoMore(surplus: readonly unknown[], usage: string): void {
  if (surplus.length === 0) return;
  throw refusal(
    `${usage} takes no more arguments, but is also given ${surplus.map(describeGiven).join(', ')}`,
  );
}

export function requireCount(value: unknown, name: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw mismatch(name, 'a whole number from 0 up', value);
}

export function requireCounts(value: unknown, name: string, least: number, most = least): number[] {
  if (!Array.isArray(value)) throw mismatch(name, 'an array of numbers', value);
  if (value.length < least || value.length > most) {
    const wanted = least === most ? least : `${least} to ${most}`;
    throw refusal(`${name} must hold ${wanted} numbers, but holds ${value.length}`);
  }
  return Array.from(value, (item, at) => requireCount(item, `${name}[${at}]`));
}

export function requireFunction(value: unknown, name: string): void {
  if (typeof value !== 'function') throw mismatch(name, 'a function', value);
}

/** A finite number must not turn into an infinity. */
export function requireFloatRange(value: number, name: string): void {
  if (Number.isFinite(value) && !Number.isFinite(Math.fround(value)))
    throw refusal(`${name} is ${value}, which is too large for a float`);
}

export function requireRecord(value: unknown, name: string): void {
  if (!isRecord(value)) throw mismatch(name, 'a plain object', value);
}

/** A mistyped option would otherwise be ignored in silence. */
export function requireOptions<T extends object>(value: T, name: string, known: readonly (keyof T)[]): T {
  requireRecord(value, name);
  const unknown = Object.keys(value).find((key) => !known.includes(key as keyof T));
  if (unknown === undefined) return value;
  throw refusal(`${name} has the key "${unknown}", but its keys are ${known.join(', ')}`);
}

/** Throws the signal's reason if it has aborted already. */
export function signalOf(options: WaitOptions = {}): AbortSignal | undefined {
  requireOptions(options, 'the options object', ['signal']);
  return withComputeErrors(() => decodeSignal(options));
}

/** The row of a table that a user names. */
export function choose<Row>(table: Readonly<Record<string, Row>>, key: unknown, name: string): Row {
  if (typeof key === 'string' && Object.hasOwn(table, key)) return table[key]!;
  throw mismatch(name, `one of ${Object.keys(table).join(', ')}`, key);
}
