// Ends busy processes at seeded random moments, and fails if one crashes, hangs or has the wrong status.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Chance } from '../../harness/chance.mjs';
import {
  count,
  jobsOption,
  readCommandLine,
  requireSetup,
  setupOption,
  withProgress,
} from '../../harness/command-line.mjs';
import { setups } from '../../harness/setups.mjs';

const HANG_MS = 60_000;
/** Enough for the start and a few builds. */
const MAX_CALLS = 800;
const MAX_SIGNAL_DELAY_MS = 200;

/** `outcome` is the status, or the signal of which the process dies. */
const endings = [
  { name: 'return', outcome: 0 },
  { name: 'exit', outcome: 3 },
  { name: 'throw', outcome: 1, says: 'thrown on purpose' },
  { name: 'terminate', outcome: 0 },
  { name: 'SIGINT', send: 'SIGINT', outcome: 'SIGINT' },
  { name: 'SIGTERM', send: 'SIGTERM', outcome: 'SIGTERM' },
  { name: 'handledSIGINT', send: 'SIGINT', outcome: 4 },
];

const subject = fileURLToPath(new URL('exit-subject.mjs', import.meta.url));
const {
  setup,
  sample: exits,
  jobs,
  seed,
} = readCommandLine('Ends busy processes at seeded random moments.', {
  setup: setupOption('cpu'),
  sample: count('how many processes', 200),
  seed: count('that of the first process', 1),
  jobs: jobsOption(1),
});
requireSetup(setup);
const env = setups[setup];

async function endsWell(ownSeed) {
  const chance = new Chance(ownSeed);
  const { name, send, outcome, says = '' } = endings[ownSeed % endings.length];
  // Squared, because the start has few calls and much that could go wrong.
  const calls = 1 + Math.floor(MAX_CALLS * (chance.below(1000) / 1000) ** 2);
  const child = spawn(process.execPath, [subject, name, calls], {
    env: { ...process.env, ...env },
    timeout: HANG_MS,
    killSignal: 'SIGKILL',
  });
  child.stdout.once('data', () => setTimeout(() => child.kill(send), chance.below(MAX_SIGNAL_DELAY_MS)));
  const [stderr, [status, signal]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if ((signal ?? status) === outcome && stderr.includes(says)) return true;
  const seen = signal === 'SIGKILL' ? 'a hang' : (signal ?? status);
  console.log(
    `Seed ${ownSeed}: ${name} after ${calls} calls gave ${seen}, not ${outcome}\n${stderr.slice(-1500)}`,
  );
  return false;
}

let [started, good] = [0, 0];
async function work() {
  while (started < exits) {
    if (await endsWell(seed + started++)) good++;
  }
}

await withProgress(() => `${started} of ${exits}`, Promise.all(Array.from({ length: jobs }, work)));
console.log(`${setup}: ${good} of ${exits} processes ended as they should.`);
process.exitCode = good === exits ? 0 : 1;
