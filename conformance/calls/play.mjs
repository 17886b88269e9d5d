// Plays episodes of random calls on the back end that the environment names. Prints each call before it makes it, and
// then its outcome, so that the last line tells where a crash or hang happened.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import c from 'strictcl/c';
import { commandCalls } from './command-calls.mjs';
import { Dice } from './dice.mjs';
import { withMistake } from './mistakes.mjs';
import { objectCalls } from './object-calls.mjs';
import { labelOf, World } from './world.mjs';

const { unreleasedObjectCount } = createRequire(import.meta.url)('../../dist/objects/object');
const MISTAKE_SHARE = 0.2;
/** Gives the other calls something to work on. */
const OPENING = [
  'clCreateBuffer',
  'clCreateImage',
  'clCreateSampler',
  'clCreateKernel',
  'clCreateProgramWithSource',
].flatMap((name) => Array(4).fill(name));
const [firstSeed, episodes, callsPerEpisode] = process.argv.slice(2).map(Number);

const calls = Object.entries({ ...objectCalls, ...commandCalls }).flatMap(([name, row]) => {
  const call = { name, weight: 1, ...(typeof row === 'function' ? { args: row } : row) };
  return Array(Math.round(10 * call.weight)).fill(call);
});

function show(value) {
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value.length})`;
  if (value instanceof ArrayBuffer) return `ArrayBuffer(${value.byteLength})`;
  return Array.isArray(value)
    ? `[${value.map(show).join(', ')}]`
    : inspect(value, { breakLength: Infinity, compact: true, maxStringLength: 24 });
}

function play(w, { name, args: plausible, makes, facts, references, after }) {
  const intended = plausible(w);
  const args = w.dice.chance(MISTAKE_SHARE) ? withMistake(w, intended) : intended;
  writeSync(1, `${++w.callCount} ${name}(${args.map(show).join(', ')}) => `);
  const errorBefore = c.getLastError();
  const result = c[name](...args);
  const error = c.getLastError() === errorBefore ? null : c.getLastError();
  const details = error ? error.reason.replaceAll('\n', ' ') : show(result);
  writeSync(1, `${error?.codeName ?? 'CL_SUCCESS'} ${details}\n`);

  // A mistake may have been harmless, as a BigInt for a number is, so facts come from the plausible arguments.
  if (makes && result) w.add(result, makes, facts?.(intended, w));
  if (error) return;
  if (references) w.objects.get(args[0]).references += references;
  after?.(result, args, w);
  for (const list of args.filter(Array.isArray)) {
    for (const item of list.filter(labelOf)) w.add(item, list.receives ?? 'event');
  }
  if (name === 'clFinish' && w.ordered) writeSync(1, w.describeResults());
}

for (let seed = firstSeed; seed < firstSeed + episodes; seed++) {
  writeSync(1, `episode ${seed}\n`);
  const objectsBefore = unreleasedObjectCount();
  const w = new World(new Dice(seed), seed % 2 === 0);
  const opening = OPENING.map((name) => calls.find((call) => call.name === name));
  for (let count = 0; count < callsPerEpisode; count++) play(w, opening[count] ?? w.dice.pick(calls));
  w.settle();
  if (w.ordered) {
    w.readEverything();
    writeSync(1, w.describeResults());
  }
  writeSync(1, 'clean-up => ');
  w.releaseAll();
  await sleep(1);
  writeSync(1, `${unreleasedObjectCount() - objectsBefore} objects left\n`);
}
