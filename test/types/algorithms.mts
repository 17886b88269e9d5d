// Compiled, never run: each line checks a type that `strictcl/algorithms` promises.
import { compact, map, mapReduce, normal, sort } from 'strictcl/algorithms';
import { Context, type GraphNode, type Submission } from 'strictcl/compute';

const context = new Context();
const queue = context.createQueue();
const recorder = queue.record();
const floats = context.createBuffer(Float32Array, 8);
const words = context.createBuffer(Uint32Array, 8);

sort(queue, floats, { values: words.range(0, 8) }) satisfies Submission;
map(recorder, floats, 'a * x + b', {
  x: words,
  a: recorder.parameter(2),
  b: { float: 1 },
}) satisfies GraphNode;
compact(queue, floats.range(0, 4), floats.range(4), words.range(0, 1), 'i % 2');
await queue.prepare((rehearsal) => normal(rehearsal, floats, { seed: 1n }));

// @ts-expect-error: normal numbers are no integers
normal(queue, words, { seed: 1 });
// @ts-expect-error: the target has another type
compact(queue, floats, words, words.range(0, 1), '1');
// @ts-expect-error: there is no such operator
mapReduce(queue, floats, 'mean', 'x', { x: floats });
// @ts-expect-error: an array is no buffer
sort(queue, new Float32Array(8));
