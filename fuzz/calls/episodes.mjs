// What kind of episode a seed gives, and which calls it draws from.
import { commandCalls } from './command-calls.mjs';
import { objectCalls } from './object-calls.mjs';
import { promiseCalls } from './promise-calls.mjs';
import { recordingCalls } from './recording-calls.mjs';

export const CALLS_PER_EPISODE = 500;

/**
 * `ordered`: all commands go through one in-order queue, which makes the contents of memory definite.
 * `computes`: kernels change memory too. `null` cannot follow that, so the calls are those that end alike on any device.
 */
export const kindOf = (seed) => ({ ordered: seed % 4 !== 1, computes: seed % 4 === 3 });

/**
 * A row is a function that gives plausible arguments, or has one as `args`, beside any of these:
 * `weight`; `makes`, the kind of object that a success adds, and `facts` about it; `references`, by how much a success
 * changes the first argument's count; `after`, which is told of a success.
 */
export const allCalls = Object.entries({
  ...objectCalls,
  ...commandCalls,
  ...recordingCalls,
  ...promiseCalls,
}).map(([name, row]) => ({ name, weight: 1, ...(typeof row === 'function' ? { args: row } : row) }));

const DEPENDS_ON_DEVICE =
  /Info|Image|SVM|Sampler|Pipe|Program|Device|Platform|Context|CommandQueue|Timer|Extension|Unload|Native/;
const SUPPLIES = ['Buffer', 'Image', 'Sampler', 'Kernel', 'ProgramWithSource', 'CommandBufferKHR'];

/** `opening` gives the other calls something to work on. `deck` holds each call as often as its weight says. */
export function callsFor({ computes }) {
  const calls = allCalls.filter(({ name }) => !(computes && DEPENDS_ON_DEVICE.test(name)));
  const supplies = SUPPLIES.flatMap((made) => calls.filter(({ name }) => name === `clCreate${made}`));
  return {
    opening: supplies.flatMap((call) => Array(3).fill(call)),
    deck: calls.flatMap((call) => Array(Math.round(10 * call.weight)).fill(call)),
  };
}
