import { expect } from 'vitest';
import { runRigScript } from '../support/rig-process.mjs';

/** What a script has at hand besides the rig. */
export const prelude = `
  const source = 'kernel void add(global int *data, int n) { data[get_global_id(0)] += n; }';
  const refusal = (codeName, pattern) => (error) => {
    assert.equal(error.codeName, codeName, error.message);
    assert.match(error.reason, pattern);
    return true;
  };
  function expectWorking(rig) {
    const data = rig.buffer(Int32Array.of(1, 2));
    rig.launch(rig.kernel('add', [data, 10]), [2]);
    assert.deepEqual([...rig.read(data, Int32Array, 2)], [11, 12]);
  }`;

/** Runs the body of an async function in a process of its own, which must reach the end and exit cleanly. */
export function expectToPass(body, env = {}) {
  const script = `${prelude} (async () => { ${body}; console.log('done'); })();`;
  const { stderr, ...outcome } = runRigScript(script, env);
  expect(outcome, stderr).toEqual({ status: 0, signal: null, stdout: 'done\n' });
}
