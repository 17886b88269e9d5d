import { CLError } from '../common/error';
import { observed } from './observe';

type AnyFunction = (...args: never[]) => unknown;

/** How a public API reports the outcome of a call. */
export interface Convention {
  result(value: unknown, entryPoint: string): unknown;
  /** Throws, or returns what the call should return. */
  refusal(error: CLError, entryPoint: string, args: readonly unknown[]): unknown;
}

/**
 * The one wrapper that every public call passes. A promise's outcome is reported like a direct one.
 * @param entryPoint Its name in C, such as `clCreateBuffer`.
 */
export function publicCall(
  entryPoint: string,
  implementation: AnyFunction,
  convention: Convention,
): AnyFunction {
  const run = observed(entryPoint, implementation);
  const refuse = (error: unknown, args: readonly unknown[]): unknown => {
    if (error instanceof CLError) return convention.refusal(error, entryPoint, args);
    throw error;
  };
  const call = (...args: never[]): unknown => {
    try {
      return convention.result(run(...args), entryPoint);
    } catch (error) {
      return refuse(error, args);
    }
  };
  const callAsync = async (...args: never[]): Promise<unknown> => {
    try {
      return convention.result(await run(...args), entryPoint);
    } catch (error) {
      return refuse(error, args);
    }
  };
  return entryPoint.endsWith('Async') ? callAsync : call;
}

/** Wraps a set of functions that are named as in `strictcl`: `createBuffer` for `clCreateBuffer`. */
export function publicCalls(
  implementations: Record<string, AnyFunction>,
  convention: Convention,
): Record<string, AnyFunction> {
  const calls = Object.entries(implementations).map(([name, implementation]) => {
    const call = publicCall(`cl${name[0]!.toUpperCase()}${name.slice(1)}`, implementation, convention);
    return [name, Object.defineProperty(call, 'name', { value: name })];
  });
  return Object.fromEntries(calls);
}
