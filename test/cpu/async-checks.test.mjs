// The checks of async copies, with all the others on too.
import fc from 'fast-check';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram, openDevice, reportOf, runKernel } from '../../harness/opencl.mjs';

process.env.STRICTCL_CHECK = 'all';
const opened = openDevice();
const ints = (count) => Int32Array.from({ length: count }, (_, at) => at);

function reportOfBody(body, { options, args = [ints(64), ints(64)], global = 8 } = {}) {
  const source = `kernel void k(global int *p, global int *q) {
    local int a[32], b[32];
    int l = get_local_id(0), g = get_group_id(0);
    ${body}
  }`;
  return reportOf(opened, { source, options, args, global, local: 4 });
}
const load = (to, event = 0, from = 'p') => `async_work_group_copy(${to}, ${from}, 4, ${event})`;
const WAIT = 'wait_group_events(1, &e);';

const cases = [
  [
    'an event that two copies share',
    `event_t e = ${load('a')}; ${load('b', 'e')}; ${WAIT} l = a[l] + b[l];`,
    null,
  ],
  [
    'two copies from one source, read meanwhile',
    `event_t e = ${load('b', load('a'))}; l = p[l]; ${WAIT}`,
    null,
  ],
  [
    'waits in another order than the copies',
    `event_t f = ${load('a')}, e = ${load('b')}; ${WAIT} l = b[l]; wait_group_events(1, &f); l = a[l];`,
    null,
  ],
  ['a copy that only some groups make', `if (g == 1) { event_t e = ${load('a')}; ${WAIT} }`, null],
  ['a condition that is loaded', `if (p[1]) { event_t e = ${load('a')}; ${WAIT} l = a[l]; }`, null],
  ['a copy of nothing', `event_t e = async_work_group_copy(a, p, 0, 0); a[l] = 1; ${WAIT}`, null],
  [
    'another count',
    `event_t e = async_work_group_copy(a, p, 4 + l / 3, 0); ${WAIT}`,
    'number of elements .* is 5, .* it is 4',
  ],
  [
    'another stride',
    `event_t e = async_work_group_strided_copy(a, p, 4, l + 1, 0); ${WAIT}`,
    'the stride .* is 2',
  ],
  [
    'another array',
    `event_t e = ${load('l ? a : b')}; ${WAIT}`,
    "destination .* variable 'a', .* variable 'b'",
  ],
  [
    'another event',
    `event_t e[2] = { ${load('a')}, ${load('b')} }; ${load('a + 4', 'e[l & 1]')}; wait_group_events(2, e);`,
    'the event of async_work_group_copy is not the one',
  ],
  [
    'a wait for other events',
    `event_t e[2] = { ${load('a')}, ${load('b')} }; wait_group_events(1, e + (l & 1));`,
    'an event in the list of wait_group_events is not the one',
  ],
  [
    'a copy that the first work-item skips',
    `if (l) { event_t e = ${load('a')}; ${WAIT} }`,
    'work-item 0 .* does not reach',
  ],
  [
    'a loop with more rounds for some',
    `event_t e = 0; for (int i = 0; i <= l; i++) e = ${load('a + 4 * i', 'e')}; ${WAIT}`,
    '^async copy divergence',
  ],
  ['a result that is dropped', `event_t e = 0; ${load('a', 'e')}; ${WAIT}`, '^async copy without a wait'],
  [
    'a source that is written',
    `event_t e = ${load('a')}; if (l == 3) p[0] = 1; ${WAIT}`,
    '^write during .*this copy reads there',
  ],
  [
    'a copy of what is still to come',
    `event_t e = ${load('q + 4 * g', load('a'), 'a')}; ${WAIT}`,
    '^read during .*this copy writes there',
  ],
  [
    'a source filled without a barrier',
    `a[l] = l; event_t e = ${load('q + 4 * g', 0, 'a')}; ${WAIT}`,
    'no barrier comes between',
  ],
  [
    'a copy past the end',
    `event_t e = async_work_group_copy(a, p, 1ul << 40, 0); ${WAIT}`,
    '^out-of-bounds write',
  ],
];

test.each(cases)('%s', (_, body, expected) => {
  for (const options of ['', '-cl-opt-disable']) {
    const report = reportOfBody(body, { options });
    if (expected) expect(report).toMatch(new RegExp(expected, 's'));
    else expect(report).toBeNull();
  }
});

test('a smaller last group needs only its own work-items', () => {
  expect(
    reportOfBody(`event_t e = ${load('a')}; ${WAIT}`, { options: '-cl-std=CL2.0', global: 7 }),
  ).toBeNull();
});

test('a write is seen through a sub-buffer that shares the bytes', () => {
  const whole = cl.createBuffer(opened.context, cl.MEM_COPY_HOST_PTR, 2048, ints(512));
  const part = cl.createSubBuffer(whole, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 1024, size: 1024 });
  const writing = (index) =>
    reportOfBody(`event_t e = ${load('a', 0, 'q')}; if (l == 0) p[${index}] = 1; ${WAIT}`, {
      args: [whole, part],
      global: 4,
    });
  expect(writing(259)).toMatch(/^write during an async copy/);
  expect(writing(260)).toBeNull();
});

test('what is unset may be copied, such as padding, and is reported when it is read', () => {
  const copying = (lane) =>
    reportOfBody(
      `local int3 c[4];
      c[l] = l;
      barrier(CLK_LOCAL_MEM_FENCE);
      event_t e = async_work_group_copy((global int3 *)q, c, 4, 0);
      ${WAIT}
      l = q[4 * l + ${lane}];`,
      { global: 4 },
    );
  expect(copying(2)).toBeNull();
  expect(copying(3)).toMatch(/^uninitialised read.*argument 1 'q'/s);
});

test('double buffering gives its sums and no report', () => {
  const source = `event_t fetch(local int *tile, global const int *row) { return async_work_group_copy(tile, row, 4, 0); }
  kernel void k(global const int *in, global int *out) {
    local int tiles[2][4];
    event_t arrived[2];
    int sum = 0;
    arrived[0] = fetch(tiles[0], in);
    for (int row = 0; row < 5; row++) {
      if (row < 4) arrived[~row & 1] = fetch(tiles[~row & 1], in + 4 * row + 4);
      wait_group_events(1, &arrived[row & 1]);
      sum += tiles[row & 1][3 - get_local_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
  }`;
  const out = new Int32Array(8);
  expect(reportOf(opened, { source, args: [ints(20), out], global: 8, local: 4 })).toBeNull();
  expect([...out]).toEqual([55, 50, 45, 40, 55, 50, 45, 40]);
});

test('a strided copy holds just the bytes of its elements', () => {
  const program = buildProgram(
    opened,
    `kernel void k(global short3 *p, int start, int count, int stride, int byte) {
      local short3 a[16];
      event_t e = async_work_group_strided_copy(a, p + start, count, stride, 0);
      if (get_local_id(0) == 1) ((global char *)p)[byte] = 0;
      ${WAIT}
    }`,
  );
  const between = (min, max) => fc.integer({ min, max });
  const property = fc.property(between(0, 9), between(0, 16), between(1, 5), between(0, 400), (...args) => {
    const [start, count, stride, byte] = args;
    const isHeld = Array.from({ length: count }, (_, at) => start + at * stride).includes(byte >> 3);
    const run = () =>
      runKernel(opened, program, 'k', [new Int16Array(400), ...args], { global: 2, local: 2 });
    if (isHeld)
      expect(run).toThrow(expect.objectContaining({ reason: expect.stringMatching(/^write during/) }));
    else run();
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
