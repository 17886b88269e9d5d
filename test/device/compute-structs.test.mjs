// Typed modules on a device. The kernels read and write by name, so each device's own compiler judges the layout.
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { expectRefusal, upTo } from '../support/compute.mjs';
import { isNvidia } from '../support/drivers.mjs';
import { loadModule } from '../support/typed-module.mjs';

const { strictcl } = scratchFolder({
  'include/types.h': `#pragma once
typedef struct { char tag; REAL weight; short last; } Item;
typedef struct __attribute__((packed)) { uchar small; int wide; } Tight;
typedef struct {
  uchar first; float3 at; long id; Item items[2][2]; Tight tight; bool flag;
  union { int i; float f; } either;
  struct { short __proto__; ushort2 pair; };
} Mixed;
typedef struct { int scale; struct { int add; }; union { struct { short low, high; }; int both; }; } Options;
void store(global int *p, int at) { p[at] = 1; }
`,
  'kernels/all.cl': `#include <types.h>
#include "../include/types.h"
kernel void change(global Mixed *all) {
  global Mixed *m = all + get_global_id(0);
  m->first += 1; m->at = m->at.zxy; m->id *= 2; m->items[1][0].weight += m->items[0][1].last;
  m->tight.wide -= m->tight.small; m->flag = !m->flag; m->either.i -= 1; m->__proto__ += m->pair.y;
}
kernel void reverse(global Item *items, local Item *tile) {
  size_t i = get_local_id(0);
  tile[i] = items[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  items[i] = tile[get_local_size(0) - 1 - i];
}
kernel void apply(global int *p, Options o) { p[0] = p[0] * o.scale + o.add + o.high; }
kernel void stray(global int *p) { store(p, 9); }
kernel void which(global int *p) {
#ifdef __STRICTCL__
  p[0] = 1;
#else
#include "driver.h"
#endif
#ifdef BREAK
  p[0] = missing;
#endif
}
`,
  'kernels/driver.h': 'p[0] = 2;',
});
const { stdout } = strictcl(['types', 'kernels/all.cl', '-I', 'include', '-DREAL=float', '-cl-mad-enable']);
const { default: source, Item, Mixed, Tight } = loadModule(stdout);

const context = new Context();
const queue = context.createQueue();
const program = context.buildProgram(source);
const { change, reverse, apply, stray, which } = program.kernels;
const item = (n) => ({ tag: -n, weight: n + 0.5, last: 100 * n });
const items = (length) => context.createBuffer(Item, upTo(length, item));

test('a kernel sees each field where the host put it, and the reverse', async () => {
  const before = upTo(3, (n) => ({
    first: 200 + n,
    at: [n, 2, 3],
    id: 2n ** 60n + BigInt(n),
    items: [
      [item(1), item(2)],
      [item(3), item(4)],
    ],
    tight: { small: 7, wide: -70_000 },
    flag: 1,
    either: Uint8Array.of(255, 255, 255, 255),
    ['__proto__']: -5,
    pair: [1, 9],
  }));
  const buffer = context.createBuffer(Mixed, before);
  queue.parallelFor(buffer.length, change(buffer));
  expect(await queue.read(buffer)).toEqual(
    before.map((old, n) => ({
      first: 201 + n,
      at: [3, n, 2],
      id: old.id * 2n,
      items: [old.items[0], [{ ...item(3), weight: 203.5 }, item(4)]],
      tight: { small: 7, wide: -70_007 },
      flag: 0,
      either: Uint8Array.of(254, 255, 255, 255),
      ['__proto__']: 4,
      pair: [1, 9],
    })),
  );
});

test('ranges, copies, fills, local memory and host tasks count structs', async () => {
  const [a, b] = [items(4), context.createBuffer(Item, 6)];
  queue.submit((group) => group.parallelFor({ global: 4, local: 4 }, reverse(a, group.local(Item, 4))));
  queue.fill(b.rect({ rowLength: 3, origin: [2, 0], size: [1, 2] }), item(7));
  queue.fill(b.range(3, 4), item(8));
  queue.fill(b.range(0, 0), item(8));
  queue.copy(a.range(0, 1), b.range(0, 1));
  queue.copy([item(9)], b.range(1, 2));
  queue.submit((group) =>
    group.hostTask(async (from, to) => Object.assign(to[0], from[2]), group.read(a), group.write(b.range(4))),
  );
  expect(await queue.read(b)).toEqual([3, 9, 7, 8, 1, 7].map(item));
  const bytes = new Uint8Array(5);
  await queue.copy(context.createBuffer(Tight, [{ small: 1, wide: 0x05040302 }]), bytes);
  expect([...bytes]).toEqual([1, 2, 3, 4, 5]);
});

test('a graph takes a buffer of structs as a parameter', async () => {
  const recorder = queue.record();
  const [given, other] = [recorder.parameter(items(2)), items(2)];
  recorder.submit((group) =>
    group.parallelFor({ global: 2, local: 2 }, reverse(given, group.local(Item, 2))),
  );
  expectRefusal(() => recorder.copy([item(1), item(2)], other), 'a graph would not see later changes');
  const graph = recorder.finalize();
  given.value = other;
  queue.replay(graph);
  expect((await queue.read(other)).map(({ last }) => last)).toEqual([100, 0]);
});

test("a struct argument has its anonymous members' fields", async () => {
  const p = context.createBuffer(Int32Array.of(2));
  queue.singleTask(apply(p, { scale: 10, add: 3, both: 0x40000 }));
  queue.singleTask(apply(p, { scale: 10, add: 3, low: 0, high: 5 }));
  expect([...(await queue.read(p))]).toEqual([278]);
});

test('what does not fit a struct is refused', async () => {
  const [a, tight] = [items(2), context.createBuffer(Tight, 2)];
  expectRefusal(() => context.createBuffer(Item, [item(1), { tag: 1 }]), 'takes a number at [1].weight');
  expectRefusal(() => queue.copy([item(1)], a), 'source has 1 elements, but must have 2');
  expectRefusal(() => queue.copy(a, [item(1), item(2)]), 'a copy fills no objects');
  expectRefusal(() => queue.copy(a, tight), 'source is of Item and target of Tight');
  expectRefusal(() => queue.singleTask(which(a)), 'points to int, but is given Item structs');
  expectRefusal(() => queue.singleTask(change(a)), 'differs at Item.tag');
  await expect(queue.reduce('sum', a)).rejects.toThrow('a reduction takes numbers');
  const shortened = queue.submit((group) => group.hostTask((all) => all.pop(), group.readWrite(a)));
  await expect(shortened).rejects.toThrow('accessors[0] has 1 elements, but must have 2');
});

test('a build in which a struct has another layout refuses its buffer', () => {
  const { change } = program.specialize({ REAL: 'int' }).kernels;
  expectRefusal(
    () => queue.singleTask(change(context.createBuffer(Mixed, 1))),
    'differs at Mixed.items.weight',
  );
});

test('the device decides each #if, and its messages name the original lines', async () => {
  const p = context.createBuffer(Int32Array, 1);
  queue.singleTask(which(p));
  expect([...(await queue.read(p))]).toEqual([process.env.STRICTCL_BACKEND === 'native' ? 2 : 1]);
  expect(source.options).toBe('-cl-mad-enable');
  const place = isNvidia(context) ? '<kernel>:' : 'all.cl:23:';
  await expect(context.buildProgramAsync(source, { options: '-DBREAK' })).rejects.toThrow(place);
});

test.runIf(process.env.STRICTCL_BACKEND === 'cpu')("a fault names the header's line", async () => {
  const p = context.createBuffer(Int32Array, 1);
  await expect(queue.singleTask(stray(p))).rejects.toThrow('../include/types.h:10:');
});
