// Runs one program of the CTS on a setup, within a time limit.
import { spawn } from 'node:child_process';
import { closeSync, fstatSync, mkdtempSync, openSync, readFileSync, readSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stop } from '../../harness/command-line.mjs';
import { setups } from '../../harness/setups.mjs';

const STRICTCL = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const LOG_END_BYTES = 2 ** 18;

/** The scratch folder of each running child. */
const running = new Map();

function killGroup({ pid }) {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

// The children have process groups of their own, so Ctrl-C does not reach them.
process.on('exit', () => {
  for (const [child, scratch] of running) {
    killGroup(child);
    rmSync(scratch, { recursive: true });
  }
});
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(name, () => process.exit(128 + constants.signals[name]));

/** A failing subtest can print a line for every pixel, so a long log loses its middle. */
function readLog(file) {
  const { size } = fstatSync(file);
  const part = (from, length) => {
    const bytes = Buffer.alloc(length);
    return bytes.toString('utf8', 0, readSync(file, bytes, 0, length, from));
  };
  if (size <= 2 * LOG_END_BYTES) return part(0, size);
  return `${part(0, LOG_END_BYTES)}\n[...]\n${part(size - LOG_END_BYTES, LOG_END_BYTES)}`;
}

/** A program that was killed leaves no file, or half of one. */
function readVerdicts(path) {
  try {
    return JSON.parse(readFileSync(path, 'utf8')).results;
  } catch {
    return {};
  }
}

/** Gives `{ status, signal, timedOut, seconds, log, verdicts }`. The verdicts are the CTS's own, by subtest. */
export async function launch(program, args, { setup, limit, env }) {
  const scratch = mkdtempSync(join(tmpdir(), 'strictcl-cts-'));
  const verdictsPath = join(scratch, 'verdicts.json');
  const logFile = openSync(join(scratch, 'log'), 'a+');
  const through = setup === 'driver' ? [] : [process.execPath, STRICTCL, 'run', '--'];
  const started = performance.now();
  // Without stdbuf, a crash would lose the last lines printed.
  const child = spawn('stdbuf', ['-oL', ...through, program, ...args], {
    // The compiler and SPIR-V suites read files that lie beside them.
    cwd: dirname(program),
    env: { ...process.env, ...setups[setup], ...env, CL_CONFORMANCE_RESULTS_FILENAME: verdictsPath },
    stdio: ['ignore', logFile, logFile],
    detached: true,
  });
  running.set(child, scratch);
  let timedOut = false;
  const timer = setTimeout(
    () => {
      timedOut = true;
      killGroup(child);
    },
    Math.min(limit * 1000, 2 ** 31 - 1),
  );
  const [status, signal] = await new Promise((done) => {
    child.on('exit', (...ending) => done(ending));
    child.on('error', (error) => stop(`Could not start ${program}: ${error.message}`));
  });
  clearTimeout(timer);
  killGroup(child);
  const seconds = (performance.now() - started) / 1000;
  const ending = { status, signal, timedOut, seconds, log: readLog(logFile) };
  const verdicts = readVerdicts(verdictsPath);
  running.delete(child);
  closeSync(logFile);
  rmSync(scratch, { recursive: true });
  return { ...ending, verdicts };
}

/** The device as the CTS meets it. Every suite prints its name before it looks for the subtest. */
export async function probeDevice(program, setup) {
  const [chosen, cpu] = await Promise.all(
    [{}, { CL_DEVICE_TYPE: 'cpu' }].map(async (env) => {
      const { log } = await launch(program, ['no_such_subtest'], { setup, limit: 60, env });
      return { log, name: log.match(/Compute Device Name = (.*?), Compute Device Vendor/)?.[1] };
    }),
  );
  if (!chosen.name) stop(`${chosen.log}\nThe setup "${setup}" cannot start: the CTS finds no device.`);
  return { name: chosen.name, isCpu: chosen.name === cpu.name };
}
