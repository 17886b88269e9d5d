// Plays episodes of random calls on the back end that the environment names. Prints each call before it makes it, and
// then its outcome, so that the last line tells where a crash or hang happened.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import cl from 'strictcl';
import c from 'strictcl/c';
import { readCommandLine, stop } from '../../harness/command-line.mjs';
import { Dice } from './dice.mjs';
import { CALLS_PER_EPISODE, callsFor, kindOf } from './episodes.mjs';
import { withMistake } from './mistakes.mjs';
import { labelOf, World } from './world.mjs';

const { unreleasedObjectCount } = createRequire(import.meta.url)('../../dist/objects/object');
const MISTAKE_SHARE = 0.2;

function show(value) {
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value.length})`;
  if (value instanceof ArrayBuffer) return `ArrayBuffer(${value.byteLength})`;
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (value?.constructor !== Object) return inspect(value, { breakLength: Infinity, maxStringLength: 24 });
  const fields = Object.entries(value).map(([field, inner]) => `${field}: ${show(inner)}`);
  return `{ ${fields.join(', ')} }`;
}

function callC(name, args) {
  const errorBefore = c.getLastError();
  const result = c[name](...args);
  return { result, error: c.getLastError() === errorBefore ? null : c.getLastError() };
}

/** The promise may wait for any user event, so all are set once it has been made. */
async function callPromiseForm(w, name, args) {
  const promise = cl[name](...args);
  w.setUserEvents();
  try {
    return { result: await promise };
  } catch (error) {
    if (!error.codeName) throw error;
    return { error };
  }
}

async function play(w, { name, args: plausible, makes, facts, references, after }) {
  const intended = plausible(w);
  // A mistake could send a kernel that computes out of its buffers.
  const args = !w.computes && w.dice.chance(MISTAKE_SHARE) ? withMistake(w, intended) : intended;
  writeSync(1, `${++w.callCount} ${name}(${args.map(show).join(', ')}) => `);
  const { result, error } = name in c ? callC(name, args) : await callPromiseForm(w, name, args);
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
  if (w.ordered && (name === 'clFinish' || name === 'finishAsync') && args[0] === w.queue)
    writeSync(1, w.describeResults());
}

async function playEpisode(seed) {
  writeSync(1, `episode ${seed}\n`);
  const objectsBefore = unreleasedObjectCount();
  const w = new World(new Dice(seed), kindOf(seed));
  const { opening, deck } = callsFor(w);
  for (let count = 0; count < CALLS_PER_EPISODE; count++) await play(w, opening[count] ?? w.dice.pick(deck));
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

const purpose =
  'Takes seeds, and prints every call of their episodes on the back end that STRICTCL_BACKEND names.';
const { words } = readCommandLine(purpose, {}, { takesWords: true });
if (words.length === 0 || !words.every((word) => /^\d+$/.test(word))) stop(purpose);
for (const word of words) await playEpisode(Number(word));
