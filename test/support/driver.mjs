// Builds a C program of the tests, and runs it under `strictcl run`.
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildClient } from '../../harness/c-programs.mjs';
import { command, scratchFolder } from '../../harness/strictcl-command.mjs';

/** `skip` is set where the program cannot be built, unless that must be a failure. */
export function cProgram(sourceUrl, compilerFlags) {
  const { folder } = scratchFolder();
  const program = join(folder, 'program');
  const problem = buildClient(fileURLToPath(sourceUrl), program, compilerFlags);
  if (problem && process.env.STRICTCL_REQUIRE_BACKENDS) throw new Error(problem);
  if (problem) console.error(`NOT TESTED: ${problem}`);
  const options = (env) => ({ cwd: folder, env: { ...process.env, ...env } });
  return {
    skip: problem !== null,
    folder,
    program,
    run: (name, env, flags = []) =>
      spawnSync(process.execPath, [command, 'run', ...flags, '--', program, name], {
        ...options(env),
        encoding: 'utf8',
        timeout: 100_000,
      }),
    start: (name, env) =>
      spawn(process.execPath, [command, 'run', program, name], { ...options(env), detached: true }),
  };
}
