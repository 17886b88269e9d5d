// Opt-in: STRICTCL_REMOTE_PREFIX names an installation of PoCL-Remote. See docs/remote.md.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

const prefix = process.env.STRICTCL_REMOTE_PREFIX;
const script = fileURLToPath(new URL('../support/two-servers-run.mjs', import.meta.url));

async function runIsolated(...words) {
  const namespaces = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const command = [...namespaces, process.execPath, script, prefix, ...words];
  const { stdout } = await promisify(execFile)('unshare', command, {
    timeout: 115_000,
    killSignal: 'SIGKILL',
  });
  return JSON.parse(stdout);
}

describe.skipIf(!prefix)('a job on two pocld servers', () => {
  test('agrees with JavaScript', async () => {
    const { status, lines, stderr } = await runIsolated('10');
    expect(status, stderr).toBe(0);
    expect(lines.at(-1)).toContain('Two servers: correct (100000 of 100000');
  });

  test('that loses one midway ends with an error and no result', async () => {
    const { status, signal, lines, stderr } = await runIsolated('100', 'kill');
    expect({ status, signal }, stderr).toEqual({ status: 1, signal: null });
    expect(stderr).toContain('no answer within');
    expect(lines).toContain('Half 1: round 5 of 100');
    expect(lines).not.toContain('Half 1: round 100 of 100');
    expect(lines.join()).not.toContain('Two servers');
  });
});
