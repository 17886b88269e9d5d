import { CLError } from '../../common/error';
import { objectOfHandle } from '../../objects/handle';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import type { ErrorName } from '../../spec/errors';

export type ExpectedType =
  'handle' | 'array' | 'string' | 'number' | 'uint32' | 'function' | 'host data' | 'object';

/** An argument of the wrong JavaScript type. Some public APIs have words of their own for that. */
export class ArgumentTypeError extends CLError {
  constructor(
    status: ErrorName,
    name: string,
    readonly expected: ExpectedType,
    readonly value: unknown,
    wanted: string,
  ) {
    super(status, `${name} must be ${wanted}, but is ${describe(value)}`);
  }
}

/** A value as a message shows it. It converts nothing, so no `toString` of the user's runs. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return `the string ${JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value)}`;
    case 'bigint':
      return `${value}n`;
    case 'function':
      return 'a function';
    case 'object':
      return value === null ? 'null' : describeObject(value);
    default:
      return String(value);
  }
}

function describeObject(value: object): string {
  const object = objectOfHandle(value);
  if (object) return withArticle(object.kind.name);
  if (Array.isArray(value)) return 'an array';
  if (ForeignPointer.is(value)) return `the pointer ${value}`;
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return tag === 'Object' ? 'an object' : withArticle(tag);
}

export function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}
