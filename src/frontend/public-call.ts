import { CLError } from '../common/error';
import { observed } from './observe';
import type { Language } from './prototypes';

export type AnyFunction = (...args: never[]) => unknown;

/** How a public API takes arguments, and reports the result of a call. */
export interface Convention {
  /** Whose parameter lists its arguments follow. */
  readonly language: Language;
  result(value: unknown, entryPoint: string): unknown;
  /** Throws, or returns what the call should return. */
  refusal(error: CLError, entryPoint: string, args: readonly unknown[]): unknown;
}

/**
 * The call that is under way. Reading its arguments can run the user's code, in a getter or a Proxy, and a call from
 * there could free or change what has already been checked.
 */
let running: string | null = null;

/** These release and change nothing, so a getter in an argument may call them. */
const MAY_NEST = /^cl(Get|Create)/;

/** While a sandbox is open, it runs each call, and may refuse it instead. */
export const interception: {
  current: ((entryPoint: string, implementation: AnyFunction, args: never[]) => unknown) | null;
} = { current: null };

/**
 * The one wrapper that every public call passes.
 * @param entryPoint Its name in C, such as `clCreateBuffer`.
 */
export function publicCall(
  entryPoint: string,
  implementation: AnyFunction,
  convention: Convention,
): AnyFunction {
  const run = observed(entryPoint, convention.language, implementation);
  const runIntercepted = observed(entryPoint, convention.language, (...args: never[]) =>
    interception.current!(entryPoint, implementation, args),
  );
  const mayNest = MAY_NEST.test(entryPoint);
  const refuse = (error: unknown, args: readonly unknown[]): unknown => {
    if (error instanceof CLError) return convention.refusal(error, entryPoint, args);
    throw error;
  };
  const call = (...args: never[]): unknown => {
    const outer = running;
    if (outer !== null && !mayNest) return refuse(nestedCall(outer), args);
    running = entryPoint;
    try {
      const value = interception.current ? runIntercepted(...args) : run(...args);
      running = outer;
      return convention.result(value, entryPoint);
    } catch (error) {
      running = outer;
      return refuse(error, args);
    }
  };
  return call;
}

/** Applies the convention to what the promise resolves or rejects with. */
function publicAsyncCall(
  entryPoint: string,
  implementation: AnyFunction,
  convention: Convention,
): AnyFunction {
  const start = publicCall(entryPoint, implementation, {
    language: convention.language,
    result: (promise) => promise,
    refusal: (error) => Promise.reject(error),
  });
  return async (...args) => {
    try {
      return convention.result(await start(...args), entryPoint);
    } catch (error) {
      if (error instanceof CLError) return convention.refusal(error, entryPoint, args);
      throw error;
    }
  };
}

function nestedCall(outer: string): CLError {
  // A call that is interrupted, as by Ctrl+C in the REPL, leaves `running` set. None can be under way in a microtask.
  queueMicrotask(() => {
    running = null;
  });
  return new CLError(
    'CL_INVALID_OPERATION',
    `${outer} has not returned: a getter, setter or Proxy in its arguments may only query and create objects`,
  );
}

/** `clCreateBuffer` for `createBuffer`. */
export function nameInC(name: string): string {
  return `cl${name[0]!.toUpperCase()}${name.slice(1)}`;
}

/** Wraps a set of functions that are named as in `strictcl`. */
export function publicCalls(
  implementations: Record<string, AnyFunction>,
  convention: Convention,
): Record<string, AnyFunction> {
  const calls = Object.entries(implementations).map(([name, implementation]) => {
    const wrap = name.endsWith('Async') ? publicAsyncCall : publicCall;
    const call = wrap(nameInC(name), implementation, convention);
    return [name, Object.defineProperty(call, 'name', { value: name })];
  });
  return Object.fromEntries(calls);
}
