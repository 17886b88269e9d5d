import fc from 'fast-check';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { buildKernel, openDevice, reportOf, setArguments, unwritten } from '../../harness/opencl.mjs';

process.env.STRICTCL_CHECK = 'races, uninit';
const opened = openDevice();
const { context, queue } = opened;

function reportOfLaunch(kernel, global, group = null) {
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [global], group && [group]);
  try {
    cl.finish(queue);
    return null;
  } catch (error) {
    return error.reason;
  }
}

describe('races', () => {
  const [STEPS, ITEMS, GROUP] = [3, 6, 3];
  const [READ_BYTE, WRITE_BYTE, READ_INT, WRITE_INT, ATOMIC] = [1, 2, 3, 4, 5];

  /** The definition: two work-items touch a byte, not both reading nor both atomically, with no fence between. */
  function hasRace(accesses, fences, space) {
    const bytesOf = ({ kind, at }) =>
      kind <= WRITE_BYTE ? [at] : [0, 1, 2, 3].map((byte) => (at & 4) + byte);
    const reads = ({ kind }) => kind === READ_BYTE || kind === READ_INT;
    const fence = space === 'local' ? 1 : 2;
    const unordered = (a, b) =>
      Math.floor(a.item / GROUP) === Math.floor(b.item / GROUP)
        ? !fences.slice(Math.min(a.step, b.step), Math.max(a.step, b.step)).some((flags) => flags & fence)
        : space === 'global';
    const conflict = (a, b) => !(reads(a) && reads(b)) && !(a.kind === ATOMIC && b.kind === ATOMIC);
    const overlap = (a, b) => bytesOf(a).some((byte) => bytesOf(b).includes(byte));
    return accesses.some((a) =>
      accesses.some((b) => a.item !== b.item && overlap(a, b) && conflict(a, b) && unordered(a, b)),
    );
  }

  test.each(['global', 'local'])(
    'in %s memory are reported exactly when random accesses have one',
    (space) => {
      const source = `kernel void play(global int *global_cells, constant int2 *script, constant int *fences) {
      local int local_cells[2];
      if (get_local_id(0) == 0) local_cells[0] = local_cells[1] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      ${space} int *cells = ${space}_cells;
      for (int step = 0; step < ${STEPS}; step++) {
        int turn = step * ${ITEMS} + get_global_id(0), at = script[turn].y, seen;
        switch (script[turn].x) {
          case ${READ_BYTE}: seen = ((${space} char *)cells)[at]; break;
          case ${WRITE_BYTE}: ((${space} char *)cells)[at] = turn + 1; break;
          case ${READ_INT}: seen = cells[at / 4]; break;
          case ${WRITE_INT}: cells[at / 4] = 0x01010101 * (turn + 1); break;
          case ${ATOMIC}: atomic_or(cells + at / 4, 0); break;
        }
        barrier(fences[step]);
      }
    }`;
      const kernel = buildKernel(opened, source);
      const upTo = (max) => fc.constantFrom(...Array(max).keys());
      const access = fc.record({
        step: upTo(STEPS),
        item: upTo(ITEMS),
        kind: fc.constantFrom(1, 1, 2, 3, 3, 3, 4, 5, 5),
        at: upTo(8),
      });
      const scripts = fc.uniqueArray(access, {
        selector: ({ step, item }) => step * ITEMS + item,
        minLength: 2,
        maxLength: 6,
      });
      const outcomes = new Set();
      const property = fc.property(scripts, fc.tuple(upTo(4), upTo(4), upTo(4)), (accesses, fences) => {
        const script = new Int32Array(2 * STEPS * ITEMS);
        for (const { step, item, kind, at } of accesses) script.set([kind, at], 2 * (step * ITEMS + item));
        setArguments(opened, kernel, [new Int32Array(2), script, Int32Array.from(fences)]);
        const report = reportOfLaunch(kernel, ITEMS, GROUP);
        outcomes.add(report?.slice(0, 9));
        return (report !== null) === hasRace(accesses, fences, space);
      });
      fc.assert(property, { seed: 11, numRuns: 1500 });
      expect(outcomes).toEqual(new Set(['data race', undefined]));
    },
  );

  test.each([
    ['raising one flag', 'p[0] = 1;'],
    ['neighbouring bytes', '((global char *)p)[get_global_id(0)] = get_global_id(0);'],
    [
      'a compare-and-swap loop',
      'volatile global int *v = p; int old; do old = *v; while (atomic_cmpxchg(v, old, old + 2) != old);',
    ],
    ['printf', 'printf("");'],
  ])('%s is no race', (_, body) => {
    expect(
      reportOf(opened, {
        source: `kernel void k(global int *p) { ${body} }`,
        args: [new Int32Array(2)],
        global: [8],
      }),
    ).toBeNull();
  });

  test('a buffer and its sub-buffer are one memory', () => {
    const kernel = buildKernel(
      opened,
      'kernel void k(global int *a, global int *b) { a[get_global_id(0)] = b[get_global_id(0)]; }',
    );
    const [parent] = setArguments(opened, kernel, [new Int32Array(128)]).values();
    cl.setKernelArg(
      kernel,
      1,
      'int*',
      cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 128, size: 256 }),
    );
    expect(reportOfLaunch(kernel, 32)).toBeNull();
    expect(reportOfLaunch(kernel, 33)).toMatch(
      /^data race .* by work-item 32\n.*index 32 .*read by work-item 0/s,
    );
  });
});

describe('uninitialised reads', () => {
  test('follow writes, fills and copies of parts of a buffer', () => {
    const kernel = buildKernel(opened, 'kernel void k(global int *p, int at) { int seen = p[at]; }');
    const [buffer] = setArguments(opened, kernel, [unwritten(32)]).values();
    const other = cl.createBuffer(context, cl.MEM_READ_WRITE, 8, null);
    cl.enqueueWriteBuffer(queue, buffer, true, 0, 7, new Uint8Array(7));
    cl.enqueueFillBuffer(queue, buffer, new Int32Array(1), 12, 12);
    cl.enqueueWriteBuffer(queue, other, true, 4, 4, new Int32Array(1));
    cl.enqueueCopyBuffer(queue, other, buffer, 0, 20, 8);
    const clean = [...Array(8).keys()].filter((at) => {
      cl.setKernelArg(kernel, 1, 'int', at);
      return reportOfLaunch(kernel, 1) === null;
    });
    expect(clean).toEqual([0, 3, 4, 6]);
  });

  test.each([
    [
      'a variable from an earlier iteration',
      'for (int k = 0; k < n; k++) { int x; if (k == 0) x = 1; p[k] = x; }',
      "'x'",
    ],
    [
      "another work-item's array",
      'int a[2]; if (get_global_id(0) == 0) a[1] = 1; barrier(0); p[get_global_id(0)] = a[n - 1];',
      "index 1 .*'a'",
    ],
    [
      "another group's local memory",
      'local int x; if (get_global_id(0) == 0) x = n; barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = x;',
      'in group 1',
    ],
  ])('do not see %s', (_, body, words) => {
    const job = {
      source: `kernel void k(global int *p, int n) { ${body} }`,
      args: [new Int32Array(4), 2],
    };
    expect(reportOf(opened, { ...job, global: [4], local: [2] })).toMatch(
      new RegExp(`^uninitialised read.*${words}`, 's'),
    );
  });

  test('count an exchange as a read only if its result is used', () => {
    const report = (body) =>
      reportOf(opened, {
        source: `kernel void k(global int *p) { ${body} }`,
        args: [unwritten(8)],
        global: [1],
      });
    expect(report('atomic_xchg(p, 1); p[1] = p[0];')).toBeNull();
    expect(report('p[1] = atomic_xchg(p, 1);')).toMatch(/^uninitialised read/);
  });

  test('name the lane of a vector that is unset', () => {
    const source = 'kernel void k(global int4 *p) { int4 v; v.xyw = 1; *p = v; }';
    const report = reportOf(opened, { source, args: [unwritten(16)], global: [1] });
    expect(report).toContain("index 2 (4 bytes at offset 8) of private variable 'v'");
  });

  test.each([
    ['a vector set lane by lane', 'int4 v; v.x = 1; v.zw = 2; p[0] = v.x + v.zw.y;'],
    [
      'the padding of a 3-vector',
      'int3 v; v.xy = 1; v.z = 2; *(global int3 *)p = v; p[0] = (*(global int3 *)p).z;',
    ],
    ['an output of a built-in', 'float whole; p[0] = fract(1.5f, &whole) + whole;'],
    ['a struct copied with an unset field', 'struct { char c; int a, b; } s, t; s.a = 1; t = s; p[0] = t.a;'],
    ['the rest of a short initialiser', 'int a[4] = {1}; p[0] = a[3];'],
  ])('leave %s alone', (_, body) => {
    expect(
      reportOf(opened, {
        source: `kernel void k(global int *p) { ${body} }`,
        args: [unwritten(16)],
        global: [1],
      }),
    ).toBeNull();
  });
});
