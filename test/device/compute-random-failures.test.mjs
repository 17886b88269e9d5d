// Concurrent requests with random failures. A model in plain JavaScript says for each element where it comes from.
import fc from 'fast-check';
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';
import { upTo } from '../support/compute.mjs';
import { detach } from '../support/memory.mjs';

const [WIDTH, LENGTH, BUFFERS] = [4, 16, 5];
const kernelsCanFault = process.env.STRICTCL_BACKEND === 'cpu';
const context = new Context();
const queues = [false, false, true, true].map((outOfOrder) => context.createQueue({ outOfOrder }));
const { add, mark } = context.buildProgram(`
  kernel void add(global const int *from, global int *to, int shift) {
    to[get_global_id(0) + shift] += from[get_global_id(0)];
  }
  kernel void mark(global int *to, int value) { to[0] = value; }`).kernels;

const everyIndex = upTo(LENGTH);
const shapes = [
  { indexes: everyIndex, of: (buffer) => buffer },
  ...[0, 2, 4, 12].map((start) => ({
    indexes: upTo(4, (at) => start + at),
    of: (buffer) => buffer.range(start, start + 4),
  })),
  ...[0, 1].map((x) => ({
    indexes: upTo(4, (y) => y * WIDTH + x),
    of: (buffer) => buffer.rect({ rowLength: WIDTH, origin: [x, 0], size: [1, 4] }),
  })),
];

/**
 * For each kind of action: how it is submitted, and its effect on the elements of its target. `reads` names the
 * operands that it needs, and `mends` says that it overwrites all of its target.
 */
const kinds = {
  fill: {
    mends: true,
    submit: (group, { to, value }) => group.fill(to, value),
    apply: (to, _, value) => to.fill(value),
  },
  write: {
    mends: true,
    submit: (group, { to, value }) => group.copy(new Int32Array(to.length).fill(value), to),
    apply: (to, _, value) => to.fill(value),
  },
  copy: {
    reads: ['from'],
    mends: true,
    submit: (group, { from, to }) => group.copy(from, to),
    apply: (_, from) => from,
  },
  launch: {
    reads: ['from', 'to'],
    isWhole: true,
    canFail: kernelsCanFault,
    submit: (group, { from, to, fails }) => group.parallelFor(LENGTH, add(from, to, fails ? 1 : 0)),
    apply: (to, from) => to.map((element, at) => element + from[at]),
  },
  partialLaunch: {
    isWhole: true,
    submit: (group, { to, value }) => group.singleTask(mark(group.write(to), value)),
    apply: (to, _, value) => to.with(0, value),
  },
  task: {
    reads: ['from', 'to'],
    canFail: true,
    submit(group, { from, to, fails, value }) {
      const task = async (source, target) => {
        if (value % 2) await new Promise(setImmediate);
        if (fails) throw new Error(`task ${value}`);
        target.set(target.map((element, at) => element - source[at]));
      };
      group.hostTask(task, group.read(from), group.readWrite(to));
    },
    apply: (to, from) => to.map((element, at) => element - from[at]),
  },
};

const action = fc
  .record({
    kind: fc.constantFrom(...Object.keys(kinds), 'task', 'launch'),
    to: fc.nat(BUFFERS - 1),
    apart: fc.integer({ min: 1, max: BUFFERS - 1 }),
    shapes: fc.tuple(fc.nat(shapes.length - 1), fc.integer({ min: 1, max: shapes.length - 1 })),
    value: fc.nat(999),
    fails: fc.nat(3).map((draw) => draw === 0),
  })
  .map(({ kind, to, apart, shapes: [toShape, fromShape], value, fails }) => {
    const isWhole = kinds[kind].isWhole || toShape === 0;
    return {
      kind,
      to: [to, isWhole ? 0 : toShape],
      from: [(to + apart) % BUFFERS, isWhole ? 0 : fromShape],
      value,
      fails: fails && Boolean(kinds[kind].canFail),
    };
  });

const step = fc.record({
  way: fc.constantFrom('group', 'group', 'group', 'group', 'graph', 'read', 'read', 'lost array', 'barrier'),
  actions: fc.array(action, { minLength: 1, maxLength: 3 }),
  queue: fc.nat(queues.length - 1),
  dependency: fc.option(fc.nat(), { freq: 2 }).map((draw) => (draw % 3 === 1 ? draw : null)),
  pause: fc.constantFrom(null, null, null, 'turn', 'await'),
});

class Model {
  values = upTo(BUFFERS, (which) => Int32Array.from(upTo(LENGTH, (at) => 100 * which + at)));
  /** For each element, the causes that spoil it. */
  causes = upTo(BUFFERS, () => upTo(LENGTH, () => []));

  valuesIn([buffer, shape]) {
    return Int32Array.from(shapes[shape].indexes, (at) => this.values[buffer][at]);
  }

  causesIn([buffer, shape]) {
    return shapes[shape].indexes.flatMap((at) => this.causes[buffer][at]);
  }

  /** Returns the causes that the submission may reject with, which are none if it must resolve. */
  submit(actions, inherited) {
    const causes = new Set(inherited);
    for (const each of actions) {
      const { reads = [], mends, apply } = kinds[each.kind];
      for (const operand of reads) for (const cause of this.causesIn(each[operand])) causes.add(cause);
      if (each.fails) causes.add(each.kind === 'task' ? `task ${each.value}` : 'out-of-bounds');
      const result = apply(this.valuesIn(each.to), this.valuesIn(each.from), each.value);
      const [buffer, shape] = each.to;
      for (const [from, at] of shapes[shape].indexes.entries()) {
        this.values[buffer][at] = result[from];
        if (mends) this.causes[buffer][at] = [];
      }
    }
    for (const [buffer, shape] of actions.map(({ to }) => to)) {
      for (const at of shapes[shape].indexes)
        this.causes[buffer][at] = [...new Set([...this.causes[buffer][at], ...causes])];
    }
    return [...causes];
  }
}

class Requests {
  model = new Model();
  buffers = this.model.values.map((values) => context.createBuffer(values));
  /** Each is `{ submission, causes, value }`. */
  expectations = [];

  placeOf([buffer, shape]) {
    return shapes[shape].of(this.buffers[buffer]);
  }

  describe(group, each) {
    kinds[each.kind].submit(group, { ...each, from: this.placeOf(each.from), to: this.placeOf(each.to) });
  }

  read(queue, place) {
    const { model } = this;
    const submission = queue.read(this.placeOf(place));
    this.expectations.push({ submission, causes: model.causesIn(place), value: model.valuesIn(place) });
  }

  submit(queue, dependency, actions, act, ownCauses = []) {
    const earlier = dependency === null ? null : this.expectations[dependency % this.expectations.length];
    const submission = queue.submit((group) => {
      if (earlier) group.dependsOn(earlier.submission);
      act(group);
    });
    const causes = this.model.submit(actions, [...(earlier?.causes ?? []), ...ownCauses]);
    this.expectations.push({ submission, causes });
  }

  take({ way, actions, queue: which, dependency }) {
    const [queue, [first]] = [queues[which], actions];
    if (way === 'read') this.read(queue, first.to);
    else if (way === 'barrier') this.submit(queue, dependency, [], (group) => group.barrier());
    else if (way === 'group') this.submit(queue, dependency, [first], (group) => this.describe(group, first));
    else this.replay(queue, dependency, actions, way === 'lost array');
  }

  /** An array is lost after the call. The graph's first task makes sure that its read has not delivered by then. */
  replay(queue, dependency, actions, losesArray) {
    const recorder = queue.record();
    const host = new Int32Array(1);
    if (losesArray) {
      recorder.submit((group) => group.hostTask(() => {}));
      recorder.copy(context.createBuffer(Int32Array, 1), host);
    }
    for (const each of actions) recorder.submit((group) => this.describe(group, each));
    const graph = recorder.finalize();
    this.submit(queue, dependency, actions, (group) => group.replay(graph), losesArray ? ['detached'] : []);
    detach(host);
    graph.dispose();
  }
}

test('a submission rejects exactly if its data comes from a failed one, and else has the right data', async () => {
  const tally = { rejected: 0, resolved: 0 };
  async function check({ submission, causes, value }) {
    const [{ status, value: given, reason }] = await Promise.allSettled([submission]);
    if (causes.length === 0) expect([reason, given]).toEqual([undefined, value]);
    else expect(reason?.message).toMatch(new RegExp(causes.join('|')));
    if (value) tally[status === 'rejected' ? 'rejected' : 'resolved']++;
  }
  const property = fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), async (steps) => {
    const requests = new Requests();
    for (const each of steps) {
      requests.take(each);
      if (each.pause === 'turn') await new Promise(setImmediate);
      if (each.pause === 'await') await check(requests.expectations.at(-1));
    }
    for (const buffer of upTo(BUFFERS))
      for (const shape of [1, 4, 6]) requests.read(queues[(buffer + shape) % queues.length], [buffer, shape]);
    for (const expectation of requests.expectations.toReversed()) await check(expectation);
    for (const buffer of requests.buffers) buffer.dispose();
  });
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 100);
  await fc.assert(property, { seed: 12, numRuns });
  expect(Math.min(tally.rejected, tally.resolved)).toBeGreaterThan(numRuns);
});
