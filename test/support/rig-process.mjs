import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const rigPath = fileURLToPath(new URL('../../harness/rig.mjs', import.meta.url));

/** A CommonJS program that runs `body`, in which `cl`, `assert` and the exports of rig.mjs are at hand. */
export function rigScript(body) {
  return `
    const cl = require('strictcl');
    const assert = require('node:assert/strict');
    const { openRig, firstDifference, noise } = require(${JSON.stringify(rigPath)});
    ${body}`;
}

/** Runs it in a process of its own. A hang shows as the signal SIGKILL. */
export function runRigScript(body, env = {}, timeout = 90_000) {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, ['-e', rigScript(body)], {
    cwd: root,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    timeout,
    killSignal: 'SIGKILL',
  });
  return { status, signal, stdout, stderr };
}
