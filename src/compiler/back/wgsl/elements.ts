/**
 * The ways to use one element of an array. A buffer that is larger than a binding lies in two arrays, and WGSL cannot
 * choose between two references, so each use of such an element is a call of a function that does it on either.
 */
import type { Helpers } from './helpers';
import { elementType, type Storage } from './storage';

export interface Element {
  value(): string;
  assignment(value: string): string;
  /** @param operation As it follows `atomic` in WGSL's name. */
  atomic(operation: string, ...operands: string[]): string;
}

/** @param pointer Stands for `&reference`. */
export function plainElement(reference: string, pointer = `&${reference}`): Element {
  return {
    value: () => reference,
    assignment: (value) => `${reference} = ${value};`,
    atomic: (operation, ...operands) => `atomic${operation}(${[pointer, ...operands].join(', ')})`,
  };
}

export function splitElement(storage: Storage, index: string, helpers: Helpers): Element {
  const { name, scalar, atomic, width, split } = storage;
  const type = atomic ? scalar : elementType(storage);
  const length = split! / (4 * width);
  const halves = [`${name}[at]`, `${name}_rest[at - ${length}u]`].map((each) => plainElement(each));
  const call = (
    use: string,
    operands: string[],
    result: string,
    body: (half: Element, names: string[]) => string,
  ) => {
    const names = operands.map((_, at) => `operand${at}`);
    const [first, rest] = halves.map((half) => body(half, names));
    const parameters = ['at: u32', ...names.map((each) => `${each}: ${type}`)].join(', ');
    const head = `fn ${name}_${use}(${parameters})${result && ` -> ${result}`}`;
    helpers.define(`${name}_${use}`, `${head} {\n  if at < ${length}u { ${first} } else { ${rest} }\n}`);
    return `${name}_${use}(${[index, ...operands].join(', ')})`;
  };
  return {
    value: () => call('get', [], type, (half) => `return ${half.value()};`),
    assignment: (value) => `${call('set', [value], '', (half, [name]) => half.assignment(name!))};`,
    atomic(operation, ...operands) {
      const code = (half: Element, names: string[]) => half.atomic(operation, ...names);
      if (operation === 'Store') return call(operation, operands, '', (...args) => `${code(...args)};`);
      if (operation !== 'CompareExchangeWeak')
        return call(operation, operands, type, (...args) => `return ${code(...args)};`);
      // The type of WGSL's own result has no name.
      const attempt = `Attempt_${type}`;
      helpers.define(attempt, `struct ${attempt} { old_value: ${type}, exchanged: bool }`);
      return call(
        operation,
        operands,
        attempt,
        (...args) => `let r = ${code(...args)}; return ${attempt}(r.old_value, r.exchanged);`,
      );
    },
  };
}
