// Random programs over three buffers leave the memory that plain JavaScript computes, however they are submitted.
import fc from 'fast-check';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';
import { upTo } from '../support/compute.mjs';

const LENGTH = 96;
const context = new Context();
const inOrder = context.createQueue();
const outOfOrder = context.createQueue({ outOfOrder: true });
const { stir } = context.buildProgram(`
  kernel void stir(global const uint *from, global uint *to, uint salt) {
    size_t i = get_global_id(0);
    to[i] = to[i] * 31 + from[${LENGTH - 1} - i] + salt;
  }`).kernels;

const command = fc
  .record({
    kind: fc.constantFrom('stir', 'stir', 'copy', 'fill'),
    to: fc.nat(2),
    apart: fc.integer({ min: 1, max: 2 }),
    length: fc.constantFrom(1, 7, 37, 48, LENGTH),
    starts: fc.tuple(fc.nat(LENGTH), fc.nat(LENGTH)),
    value: fc.nat(),
    onHost: fc.nat(7).map((draw) => draw === 0),
    elsewhere: fc.boolean(),
  })
  .map(({ apart, starts, ...rest }) => {
    const [start, fromStart] = starts.map((at) => at % (LENGTH - rest.length + 1));
    return { ...rest, from: (rest.to + apart) % 3, start, fromStart };
  });

function evaluate({ kind, start, fromStart, length, value }, from, to) {
  if (kind === 'fill') to.fill(value, start, start + length);
  else if (kind === 'copy') to.set(from.subarray(fromStart, fromStart + length), start);
  else for (let i = start; i < start + length; i++) to[i] = to[i] * 31 + from[LENGTH - 1 - i] + value;
}

/** Calls `issue` with the name and the operands that the enqueue call and the recording call share. */
function issueInCore({ kind, from, to, start, fromStart, length, value }, buffers, issue) {
  const [src, dst] = [buffers[from].handle, buffers[to].handle];
  if (kind === 'fill') return issue('FillBuffer', dst, Uint32Array.of(value), 4 * start, 4 * length);
  if (kind === 'copy') return issue('CopyBuffer', src, dst, 4 * fromStart, 4 * start, 4 * length);
  for (const [index, argument] of [src, dst, value].entries())
    cl.setKernelArg(stir.handle, index, null, argument);
  return issue('NDRangeKernel', stir.handle, 1, [start], [length], null);
}

function submitGroup(target, each, buffers) {
  const { kind, start, fromStart, length, value } = each;
  const [from, to] = [buffers[each.from], buffers[each.to]];
  target.submit((group) => {
    if (each.onHost)
      group.hostTask((...arrays) => evaluate(each, ...arrays), group.read(from), group.readWrite(to));
    else if (kind === 'fill') group.fill(to.range(start, start + length), value);
    else if (kind === 'copy')
      group.copy(from.range(fromStart, fromStart + length), to.range(start, start + length));
    else group.parallelFor({ global: length, offset: start }, stir(from, to, value));
  });
}

/** Each runs the program twice over. */
const ways = {
  directly(program, buffers) {
    for (const each of [...program, ...program]) {
      issueInCore(each, buffers, (name, ...operands) => cl[`enqueue${name}`](inOrder.handle, ...operands));
    }
    cl.finish(inOrder.handle);
  },
  'replayed from a command buffer'(program, buffers) {
    const recorded = cl.createCommandBufferKHR([inOrder.handle]);
    for (const each of program) {
      issueInCore(each, buffers, (name, ...operands) =>
        cl[`command${name}KHR`](recorded, null, null, ...operands),
      );
    }
    cl.finalizeCommandBufferKHR(recorded);
    for (const _ of upTo(2)) cl.enqueueCommandBufferKHR(null, recorded);
    cl.finish(inOrder.handle);
    cl.releaseCommandBufferKHR(recorded);
  },
  'as groups out of order'(program, buffers) {
    for (const each of [...program, ...program]) submitGroup(outOfOrder, each, buffers);
  },
  'as groups on two queues'(program, buffers) {
    for (const each of [...program, ...program])
      submitGroup(each.elsewhere ? inOrder : outOfOrder, each, buffers);
  },
  'replayed from a graph'(program, buffers) {
    const recorder = outOfOrder.record();
    for (const each of program) submitGroup(recorder, each, buffers);
    const graph = recorder.finalize();
    for (const _ of upTo(2)) outOfOrder.replay(graph);
    graph.dispose();
  },
};

const initialMemory = () => upTo(3, (which) => Uint32Array.from(upTo(LENGTH, (at) => 1000 * which + at)));

test.each(Object.keys(ways))('a random program gives the right memory %s', async (way) => {
  const property = fc.asyncProperty(
    fc.array(command, { minLength: 1, maxLength: 16, size: 'max' }),
    async (program) => {
      const expected = initialMemory();
      for (const each of [...program, ...program]) evaluate(each, expected[each.from], expected[each.to]);
      const buffers = initialMemory().map((array) => context.createBuffer(array));
      ways[way](program, buffers);
      expect(await Promise.all(buffers.map((buffer) => outOfOrder.read(buffer)))).toEqual(expected);
      for (const buffer of buffers) buffer.dispose();
    },
  );
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 30) });
});
