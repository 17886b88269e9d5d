// Starts two pocld servers, runs examples/two-servers.mjs on them, and prints its outcome as JSON.
// Usage, in new network and process namespaces: two-servers-run.mjs POCL_PREFIX ROUNDS [kill]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const [prefix, rounds, kill] = process.argv.slice(2);
/** A server also takes the two ports after its own. */
const PORTS = [11000, 11010];

// pocld runs the code of anybody who reaches it, and listens on every interface.
assert.deepEqual(Object.keys(networkInterfaces()), [], 'pocld needs a new network namespace');
assert.equal(process.pid, 1, 'pocld needs a process namespace, which takes it along when this script ends');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const env = {
  ...process.env,
  OCL_ICD_VENDORS: join(prefix, 'etc/OpenCL/vendors'),
  PATH: `${process.env.PATH}:${join(prefix, 'bin')}`,
};

async function startServer(port) {
  const server = spawn(join(prefix, 'bin/pocld'), ['-a', '127.0.0.1', '-p', port], {
    env: { ...env, POCL_DEVICES: 'cpu' },
    stdio: 'ignore',
  });
  const isListening = () => execFileSync('ss', ['-ltn'], { encoding: 'utf8' }).includes(`:${port + 1} `);
  while (!isListening()) {
    assert.equal(server.exitCode ?? server.signalCode, null, 'pocld ended');
    await sleep(100);
  }
  return server;
}

const servers = await Promise.all(PORTS.map(startServer));
const example = fileURLToPath(new URL('../../examples/two-servers.mjs', import.meta.url));
const client = spawn(process.execPath, [example, rounds], {
  env: {
    ...env,
    STRICTCL_BACKEND: 'native',
    POCL_DEVICES: 'remote remote',
    POCL_REMOTE0_PARAMETERS: `127.0.0.1:${PORTS[0]}/0`,
    POCL_REMOTE1_PARAMETERS: `127.0.0.1:${PORTS[1]}/0`,
  },
  timeout: 100_000,
  killSignal: 'SIGKILL',
});

const lines = [];
createInterface(client.stdout).on('line', (line) => {
  lines.push(line);
  if (kill && line.startsWith('Half 1: round 5 ')) servers[1].kill('SIGKILL');
});
const [stderr, [status, signal]] = await Promise.all([text(client.stderr), once(client, 'close')]);
console.log(JSON.stringify({ status, signal, lines, stderr: stderr.slice(-2000) }));
for (const server of servers) server.kill('SIGKILL');
