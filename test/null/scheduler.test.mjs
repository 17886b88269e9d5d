import { createRequire } from 'node:module';
import fc from 'fast-check';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';

const { unreleasedObjectCount } = createRequire(import.meta.url)('../../dist/objects/object');
const { context, device, queue } = openDevice();
const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS);

test.each([
  ['in-order', 0, cl.COMPLETE],
  ['out-of-order', cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, -1],
])('a chain far deeper than the stack runs to its end on an %s queue', (_, properties, status) => {
  const on = cl.createCommandQueue(context, device, properties);
  const gate = cl.createUserEvent(context);
  let last = gate;
  for (let count = 0; count < 30_000; count++) last = cl.enqueueMarkerWithWaitList(on, [last], true);
  cl.setUserEventStatus(gate, status);
  cl.finish(on);
  expect(Math.sign(statusOf(last))).toBe(status);
});

const step = fc.record({
  queue: fc.nat(2),
  kind: fc.constantFrom('fill', 'fill', 'marker', 'barrier'),
  waits: fc.array(fc.nat(), { maxLength: 2 }),
});

/** The user events that each command must wait for, by the specification's rules of order. Queue 0 is in order. */
function gatesOf(steps, gateCount) {
  const gates = Array.from({ length: gateCount }, (_, at) => new Set([at]));
  for (const [at, { queue: on, kind, waits }] of steps.entries()) {
    const followsAll = on === 0 || (kind !== 'fill' && waits.length === 0);
    const earlier = steps
      .slice(0, at)
      .flatMap((other, index) =>
        other.queue === on && (followsAll || other.kind === 'barrier') ? [gateCount + index] : [],
      );
    const before = [...earlier, ...waits.map((wait) => wait % gates.length)];
    gates.push(new Set(before.flatMap((index) => [...gates[index]])));
  }
  return gates;
}

test('a command is held for exactly as long as a user event before it is unset', () => {
  const buffer = cl.createBuffer(context, 0, 4);
  const enqueue = {
    fill: (on, waitList) => cl.enqueueFillBuffer(on, buffer, 0, 0, 4, waitList, true),
    marker: (on, waitList) => cl.enqueueMarkerWithWaitList(on, waitList, true),
    barrier: (on, waitList) => cl.enqueueBarrierWithWaitList(on, waitList, true),
  };
  const queues = [
    queue,
    ...[1, 2].map(() => cl.createCommandQueue(context, device, cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
  ];
  const objectsBefore = unreleasedObjectCount();
  const orders = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const property = fc.property(fc.array(step, { maxLength: 14, size: 'max' }), orders, (steps, order) => {
    const events = order.map(() => cl.createUserEvent(context));
    for (const { queue: on, kind, waits } of steps) {
      events.push(
        enqueue[kind](
          queues[on],
          waits.map((wait) => events[wait % events.length]),
        ),
      );
    }
    const gates = gatesOf(steps, order.length);
    for (const gate of order) {
      cl.setUserEventStatus(events[gate], cl.COMPLETE);
      for (const set of gates) set.delete(gate);
      expect(events.map((event) => statusOf(event) === cl.COMPLETE)).toEqual(
        gates.map((set) => set.size === 0),
      );
    }
    for (const on of queues) cl.finish(on);
    for (const event of events) cl.releaseEvent(event);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
  expect(unreleasedObjectCount()).toBe(objectsBefore);
});
