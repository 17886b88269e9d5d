// Pointers that pass through memory or integers, where the compiler must find again what they point into.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import {
  buildProgram,
  enqueueKernel,
  openDevice,
  runKernel,
  runSource,
  setArguments,
} from '../../harness/opencl.mjs';
import { isNvidia } from '../support/drivers.mjs';

const opened = openDevice();
const counting = (first) => Int32Array.from({ length: 8 }, (_, at) => first + at);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** `a[n]` is 10 + n, `b[n]` is 20 + n, and `one` is only known at run time. */
function evaluate(body, declarations = '') {
  const out = Int32Array.of(-1);
  const source = `${declarations}
    kernel void run(global int *o, global int *a, global int *b, int one) { ${body} }`;
  runSource(opened, { source, args: [out, counting(10), counting(20), 1], global: 1 });
  return out[0];
}

describe('a stored pointer may lie outside its region', () => {
  test.each([
    ['struct { global const int *p; } v = { a - 1 }; o[0] = v.p[2];', 11],
    ['struct { global int *p; } v = { a - 5000000 }; o[0] = v.p[5000002];', 12],
    ['global int *t[2] = { a - 1, b - 1 }; o[0] = t[one][1] + 100 * t[1 - one][8];', 1720],
    [
      'global int *t[2] = { a - 4000000, b + 4000000 }; o[0] = t[one][-3999999] + 100 * t[1 - one][4000000];',
      1021,
    ],
    ['global int *t[2] = { a + 8, b + 8 }; t[1 - one][-1] = 5; o[0] = a[7] + t[one][-8];', 25],
    [
      'int x[2] = { 1, 2 }, y[2] = { 3, 4 }; int *t[2] = { x - 1, y - 300 }; o[0] = t[one][301] * 10 + t[1 - one][1];',
      41,
    ],
    ['local int x[2], y[2]; local int *t[2] = { x - 1, y - 1 }; t[one][1] = 6; o[0] = y[0];', 6],
    ['size_t n = (size_t)(b - 3); o[0] = ((global int *)(n + 4 * one))[4];', 22],
    ['union { global int *p; size_t n; } u; u.n = (size_t)(b - 1); o[0] = u.p[one];', 20],
  ])('%s', (code, value) => expect(evaluate(code)).toBe(value));

  // NVIDIA's assembler refuses the negative offset.
  test.skipIf(isNvidia(opened))('in a table of constants', () => {
    const tables =
      'constant int x[] = { 1, 2 }, y[] = { 3, 4 }; constant int *constant t[] = { x - 1, y - 1 };';
    expect(evaluate('o[0] = t[one][2] * 10 + t[1 - one][1];', tables)).toBe(41);
  });
});

describe('a pointer that is copied inside a struct', () => {
  const view = `typedef struct { int count; global int *data; } View;
    View pick(View x, View y, int which) { for (int i = 0; i < which; i++) { if (i > 5) return x; x = y; } return x; }`;
  test.each([
    ['View x = { one, a }, y = x; o[0] = y.data[y.count];', 11],
    ['View x = { one, a - 1 }, y = { 3, b - 1 }; View z = pick(x, y, one); o[0] = z.data[z.count];', 22],
    [
      'View x = { one, b }, y; for (int i = 0; i < sizeof x; i++) ((char *)&y)[i] = ((char *)&x)[i]; o[0] = y.data[1];',
      21,
    ],
    ['local View s; View x = { 2, b }; s = x; View y = s; o[0] = y.data[y.count];', 22],
  ])('%s', (code, value) => expect(evaluate(code, view)).toBe(value));

  test('along a chain of many variables', () => {
    const nodes = times(40, (n) => `Node n${n} = { ${n}, ${n > 0 ? `&n${n - 1}` : 0} };`).join('');
    const walk = 'o[0] = 0; for (Node *p = &n39; p; p = p->next) o[0] += p->value * one;';
    expect(evaluate(nodes + walk, 'typedef struct Node { int value; struct Node *next; } Node;')).toBe(780);
  });
});

describe('a pointer that one launch stores is good in the next', () => {
  const program = buildProgram(
    opened,
    `typedef struct N { global struct N *next; int v; } N;
    kernel void link(global N *n, global size_t *number) { n[0].next = n + 1; n[1].v = 42; *number = (size_t)(n + 1); }
    kernel void direct(global N *n, global size_t *number, global int *o) { *o = n[0].next->v; }
    kernel void copied(global N *n, global size_t *number, global int *o) { N m = n[0]; *o = m.next->v; }
    kernel void cast(global N *n, global size_t *number, global int *o) { *o = ((global N *)*number)->v; }
    kernel void reordered(global int *o, global size_t *number, global N *n) { *o = n[0].next->v; }`,
  );
  test.each(['direct', 'copied', 'cast', 'reordered'])('%s', (name) => {
    const [nodes, number] = [0, 1].map(() => cl.createBuffer(opened.context, 0, 64));
    const out = Int32Array.of(-1);
    runKernel(opened, program, 'link', [nodes, number], 1);
    runKernel(opened, program, name, name === 'reordered' ? [out, number, nodes] : [nodes, number, out], 1);
    expect(out[0]).toBe(42);
  });
});

test.each(['alone', 'among'])(
  'a pointer to a constant that one kernel stores is good in another: %s',
  (name) => {
    const program = buildProgram(
      opened,
      `constant char *constant names[] = { "abc", "xyz" };
    constant int other[] = { 1, 2 };
    typedef struct { constant char *name; } Entry;
    kernel void tag(global Entry *e) { e[get_global_id(0)].name = names[get_global_id(0)]; }
    kernel void alone(global Entry *e, global int *o) { o[get_global_id(0)] = e[get_global_id(0)].name[1]; }
    kernel void among(global Entry *e, global int *o) {
      size_t i = get_global_id(0);
      o[i] = other[i] - 1 - i + e[i].name[0] - names[i][0] + e[i].name[1];
    }`,
    );
    const [entries, out] = [cl.createBuffer(opened.context, 0, 16), new Int32Array(2)];
    runKernel(opened, program, 'tag', [entries], 2);
    runKernel(opened, program, name, [entries, out], 2);
    expect(String.fromCharCode(...out)).toBe('by');
  },
);

test('a stored pointer to the end of a sub-buffer reaches back into it, past its neighbour’s start', () => {
  const step = cl.getDeviceInfo(opened.device, cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  const data = new Int32Array(step / 2);
  const parent = cl.createBuffer(opened.context, cl.MEM_COPY_HOST_PTR, 2 * step, data);
  const [low, high] = [0, step].map((origin) =>
    cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin, size: step }),
  );
  const source = `kernel void run(global int *high, global int *low, int count, int one) {
    global int *ends[2] = { low + count, high + count };
    ends[1 - one][-1] = 1;
    ends[one][-1] = 2;
  }`;
  const kernel = cl.createKernel(buildProgram(opened, source), 'run');
  setArguments(opened, kernel, [high, low, step / 4, 1]);
  enqueueKernel(opened, kernel, 1);
  cl.enqueueReadBuffer(opened.queue, parent, true, 0, 2 * step, data);
  expect([data[step / 4 - 1], data.at(-1)]).toEqual([1, 2]);
});

describe('many stored pointers', () => {
  const COUNT = 200;
  const total = (COUNT * (COUNT - 1)) / 2;
  const variables = times(COUNT, (n) => `int v${n} = ${n} * one;`).join('');

  test('each in a struct of its own', () => {
    const structs = times(COUNT, (n) => `S s${n} = { &v${n}, one };`).join('');
    const sum = times(COUNT, (n) => `sum += *s${n}.p * s${n}.n;`).join('');
    expect(
      evaluate(`${variables}${structs} int sum = 0; ${sum} o[0] = sum;`, 'typedef struct { int *p, n; } S;'),
    ).toBe(total);
  });

  test('in a private table', () => {
    const table = `${times(60, (n) => `int v${n} = ${n} * one;`).join('')} int *t[] = { ${times(60, (n) => `&v${n}`)} };`;
    const loop = 'int sum = 0; for (int i = 0; i < 60 * one; i++) { *t[i] += 1; sum += *t[i]; } o[0] = sum;';
    expect(evaluate(table + loop)).toBe((60 * 61) / 2);
  });

  test('to structs that are copied whole', () => {
    const pairs = times(12, (n) => `P p${n} = { ${n}, ${2 * n} };`).join('');
    const copy = `P *t[] = { ${times(12, (n) => `&p${n}`)} }; *t[one] = *t[one + 9]; o[0] = p1.x * 100 + p1.y;`;
    expect(evaluate(pairs + copy, 'typedef struct { int x, y; } P;')).toBe(1020);
  });

  test('in a constant table of strings', () => {
    const words = times(COUNT, (n) => `word${n * n}`);
    const table = `constant char *constant words[] = { ${words.map((word) => `"${word}"`)} };`;
    const loop = `int sum = 0;
      for (int i = 0; i < ${COUNT} * one; i++) for (constant char *c = words[i]; *c; c++) sum += *c;
      o[0] = sum;`;
    expect(evaluate(loop, table)).toBe(Buffer.from(words.join('')).reduce((sum, byte) => sum + byte, 0));
  });
});
