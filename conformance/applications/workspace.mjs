// Runs an application's commands in a scratch folder, with a time limit.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { stop } from '../../harness/command-line.mjs';
import { setups } from '../../harness/setups.mjs';

const STRICTCL = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

let scratch;
let running;

/** The whole process group, because `strictcl run` has the application as its child. */
const killRunning = () => running && process.kill(-running.pid, 'SIGKILL');

process.on('exit', () => {
  killRunning();
  if (scratch) rmSync(scratch, { recursive: true, force: true });
});
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));

/** What strictcl says of the setup's first device and its platform, by the names of the queries. */
export function describeDevice(setup) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [STRICTCL, 'info', '--json'], {
    env: { ...process.env, ...setups[setup === 'driver' ? 'native' : setup] },
    encoding: 'utf8',
  });
  if (status !== 0) stop(`The setup "${setup}" cannot start.\n${stderr}`);
  const [{ info, devices }] = JSON.parse(stdout).platforms;
  return { ...info, ...devices[0].info, imageFormats: devices[0].imageFormats };
}

export function openWorkspace(name, setup, device) {
  scratch ??= mkdtempSync(join(tmpdir(), 'strictcl-applications-'));
  const folder = join(scratch, name);
  mkdirSync(folder);
  const home = {
    HOME: folder,
    TMPDIR: folder,
    XDG_CACHE_HOME: join(folder, 'cache'),
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_DATA_HOME: join(folder, 'data'),
    LC_ALL: 'C.UTF-8',
  };
  let deadline;
  let log;

  /** Resolves to `stdout`, and to `output`, which adds stderr. Rejects unless the exit status is 0. */
  async function runPlainly([program, ...words], env) {
    const child = spawn(program, words, {
      cwd: folder,
      env: { ...process.env, ...home, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    await once(child, 'spawn');
    running = child;
    const timer = setTimeout(killRunning, deadline - performance.now());
    const [stdout, stderr, [status, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    clearTimeout(timer);
    running = undefined;
    for (const line of stderr.match(/^strictcl: .*/gm) ?? []) log.refusals.add(line);
    log.output = `${stdout}\n${stderr}`;
    if (status === 0) return { stdout, output: log.output };
    if (performance.now() >= deadline) throw new Error('The time limit passed.');
    throw new Error(`The program ended with ${signal ?? `status ${status}`}.`);
  }

  return {
    device,
    path: (file) => join(folder, file),
    /** For references: without strictcl, so any OpenCL is the system's. */
    runPlainly,
    run: (command, env) =>
      setup === 'driver'
        ? runPlainly(command, env)
        : runPlainly([process.execPath, STRICTCL, 'run', '--', ...command], { ...setups[setup], ...env }),
    /** Gives the check's log: the output of its latest command, and strictcl's refusals. */
    startCheck(seconds) {
      deadline = performance.now() + seconds * 1000;
      log = { output: '', refusals: new Set() };
      return log;
    },
  };
}
