// Runs the `strictcl` command, or a script, in a folder of its own.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { command } from './c-programs.mjs';

const require = createRequire(import.meta.url);

export { command };

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const write = (name, contents) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  };
  for (const [name, contents] of Object.entries(files)) write(name, contents);
  const node = (args, env) =>
    spawnSync(process.execPath, args, {
      cwd: folder,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
  return {
    folder,
    write,
    strictcl: (args, env) => node([command, ...args], env),
    /** The script's lines are counted from 1, and it has `cl` and the C API as `c`. */
    runScript(text, env) {
      const load = (name) => `require(${JSON.stringify(require.resolve(name))})`;
      write('app.js', `const cl = ${load('strictcl')}, c = ${load('strictcl/c')}; ${text}`);
      return node(['app.js'], env);
    },
  };
}
