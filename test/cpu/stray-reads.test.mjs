import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

function outcomeOf(body, env) {
  const source = `kernel void k(global int *in, global int *out) { int i = get_global_id(0); ${body} }`;
  const script = `import { openDevice, reportOf } from './harness/opencl.mjs';
    const out = new Int32Array(4), args = [Int32Array.of(1, 2, 3, 4), out];
    console.log(reportOf(openDevice(), { source: ${JSON.stringify(source)}, args, global: [4] }) ?? out.join());`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    env: { ...process.env, STRICTCL_CHECK: '', ...env },
    encoding: 'utf8',
  });
  return stdout.trim() || stderr;
}

const sumOfNeighbours = 'int2 pair = vload2(0, in + i); out[i] = pair.x + pair.y + 10 * in[i - 1];';

test('the report of a read names the setting, and that of a write does not', () => {
  expect(outcomeOf(sumOfNeighbours)).toMatch(/^out-of-bounds read.*STRICTCL_STRAY_READS=zero/s);
  expect(outcomeOf('out[i + 1] = 0;', { STRICTCL_STRAY_READS: 'zero' })).toMatch(
    /^out-of-bounds write.*\^$/s,
  );
});

test.each(['', 'all'])('with STRICTCL_CHECK=%s, the setting gives zero for what lies outside', (checks) => {
  expect(outcomeOf(sumOfNeighbours, { STRICTCL_STRAY_READS: 'zero', STRICTCL_CHECK: checks })).toBe(
    '3,15,27,34',
  );
});

test('a mistyped value is refused', () => {
  expect(outcomeOf('', { STRICTCL_STRAY_READS: '1' })).toContain('it may be report or zero');
});
