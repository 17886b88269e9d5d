import cl from 'strictcl';
import { describe, expect, test } from 'vitest';

/** Expects `call` to throw `codeName`, such as 'CL_INVALID_VALUE', with a reason that matches. Returns the error. */
export function expectError(call, codeName, reason = /./) {
  try {
    call();
  } catch (error) {
    if (error.codeName === undefined) throw error;
    expect(error.codeName, error.reason).toBe(codeName);
    expect(error.reason).toMatch(reason);
    return error;
  }
  expect.fail(`expected ${codeName}, but the call succeeded`);
}

/**
 * Tests a valid call, and beside it calls that differ from it in a few arguments.
 *
 * @param control Makes the valid arguments, by name and in order.
 * @param rows Each is the error's name without `CL_`, the changed arguments, and a pattern for the reason.
 */
export function refusals(name, control, rows) {
  const call = (changes) => cl[name](...Object.values({ ...control(), ...changes }));
  describe(name, () => {
    test('accepts the control', () => expect(() => call({})).not.toThrow());
    for (const [code, changes, reason] of rows) {
      test(`${code}: ${reason}`, () => void expectError(() => call(changes), `CL_${code}`, reason));
    }
  });
}
