/** Both ends of a script that runs in a process of its own, because it may crash. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { environmentWith } from './environment';
import { type Script, sourceOf } from './script';

export interface ScriptRun {
  readonly args: readonly string[];
  readonly input: Uint8Array;
  readonly variables: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

/** Blocks, and returns what the script printed, however it ended. Null if it cannot run. */
export function runScript(script: Script, { args, input, variables, timeoutMs }: ScriptRun): string | null {
  // A single executable would ignore the script, and start the user's program again.
  if (process.getBuiltinModule('node:sea')?.isSea()) return null;
  const env = environmentWith({ ...variables, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' });
  const options = { input, env, encoding: 'utf8', timeout: timeoutMs } as const;
  return withTemporaryFolder((folder) => {
    const file = join(folder, 'script.cjs');
    try {
      writeFileSync(file, sourceOf(script));
    } catch {
      return null;
    }
    return spawnSync(process.execPath, [file, ...args], options).stdout;
  });
}

/** Null if no folder can be made. */
export function withTemporaryFolder<Result>(use: (folder: string) => Result): Result | null {
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  } catch {
    return null;
  }
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** For the script: what `runScript` gave it. */
export function receiveRun(): Pick<ScriptRun, 'args' | 'input'> {
  return { args: process.argv.slice(2), input: readFileSync(0) };
}

/** For the script: the text has arrived when this returns, and so survives a crash. */
export function printAtOnce(text: string): void {
  writeSync(1, text);
}
