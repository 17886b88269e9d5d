// What a C program pays under `strictcl run` on `native`, beside the same calls from JavaScript.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildClient, command } from '../harness/c-programs.mjs';
import { stop } from '../harness/command-line.mjs';
import { summarise } from '../harness/measure.mjs';
import { LAUNCHES, launchTime, openStrict, SOURCE, transferTime } from './native-overhead.mjs';

const TRANSFER_BYTES = 64 << 20;
/** Lets the threads of the side that has just run stop spinning. */
const PAUSE_MS = 5;

function startClient(folder) {
  const program = join(folder, 'client');
  const problem = buildClient(fileURLToPath(new URL('driver-client.c', import.meta.url)), program);
  if (problem) stop(problem);
  const child = spawn(process.execPath, [command, 'run', program, SOURCE, LAUNCHES, TRANSFER_BYTES], {
    env: { ...process.env, STRICTCL_BACKEND: 'native' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async measure(name) {
      child.stdin.write(`${name}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`The C program's ${name} gave a wrong result.`);
      return Number(value);
    },
    close: () => child.stdin.end(),
  };
}

/** The two sides take turns, and the first rounds only warm them up. */
async function compare(contenders, rounds) {
  const samples = contenders.map(() => []);
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const [at, measureOnce] of contenders.entries()) {
      await setTimeout(PAUSE_MS);
      const time = await measureOnce();
      if (round >= 0) samples[at].push(time);
    }
  }
  const [ours, theirs] = samples.map(summarise);
  return { against: 'from JavaScript', ours, theirs };
}

/** Gives what `nativeOverhead` does. */
export async function driverOverhead() {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  const [client, strict] = [startClient(folder), openStrict()];
  const host = new Uint8Array(TRANSFER_BYTES).fill(1);
  try {
    const launches = [
      async () => (1000 * (await client.measure('launch'))) / LAUNCHES,
      () => launchTime(strict),
    ];
    const rows = [
      {
        name: 'Three arguments set and one launch',
        unit: 'µs',
        target: 3,
        ...(await compare(launches, 101)),
      },
    ];
    for (const direction of ['write', 'read']) {
      const transfers = [() => client.measure(direction), () => transferTime(strict, direction, host)];
      rows.push({
        name: `64 MiB blocking ${direction}`,
        unit: 'ms',
        target: 1.5,
        ...(await compare(transfers, 31)),
      });
    }
    return { device: strict.name, rows };
  } finally {
    client.close();
    strict.close();
    rmSync(folder, { recursive: true });
  }
}
