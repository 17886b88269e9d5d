import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import cl from 'strictcl';
import c from 'strictcl/c';
import { expect, test } from 'vitest';
import { listedCodes } from '../../scripts/entry-points/listed-codes.mjs';

test('all 114 entry points exist in both conventions', () => {
  const names = Object.keys(listedCodes);
  const shortened = (name) =>
    name.replace(/^cl(SVM|.)/, (_, start) => (start === 'SVM' ? start : start.toLowerCase()));
  expect(names).toHaveLength(114);
  expect(names.filter((name) => !c[name] || !cl[shortened(name)])).toEqual([]);
});

test('docs/entry-points.md says what the tests provoke', { timeout: 400_000 }, () => {
  const script = fileURLToPath(new URL('../../scripts/entry-points/generate.mjs', import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
});
