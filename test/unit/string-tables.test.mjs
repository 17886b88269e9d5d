import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';

const { strictcl, write } = scratchFolder();

/** The comments list the constants' bytes, and are left out. */
function linesOfCode(count) {
  const words = Array.from({ length: count }, (_, n) => `"word${n}"`);
  write(
    'table.cl',
    `constant char *constant words[] = { ${words} };
    kernel void run(global int *o, int count) {
      for (int i = 0; i < count; i++) for (constant char *c = words[i]; *c; c++) o[0] += *c;
    }`,
  );
  const { status, stdout } = strictcl(['translate', 'table.cl']);
  expect(status).toBe(0);
  return stdout.split('\n').filter((line) => !line.startsWith('//')).length;
}

test('the shader that reads a table of strings has no code for each string', () => {
  expect(linesOfCode(200)).toBe(linesOfCode(50));
});
