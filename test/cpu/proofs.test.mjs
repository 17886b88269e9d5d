// Checks that are proved for one launch must come back for another. The reference is the same kernel run in JavaScript.
import fc from 'fast-check';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildKernel, openDevice, setArguments } from '../../harness/opencl.mjs';

delete process.env.STRICTCL_CHECK;
const opened = openDevice();

const upTo = (max) => fc.integer({ min: 0, max });
/** Each means the same in C and in JavaScript, for the small numbers here. */
function expressions(names) {
  const leaf = fc.oneof(fc.constantFrom(...names), fc.constantFrom(...names), upTo(6).map(String));
  return fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 2 },
      leaf,
      fc
        .tuple(tie('any'), fc.constantFrom('+', '+', '-', '*', '&', '|'), leaf)
        .map((parts) => `(${parts.join(' ')})`),
      fc.tuple(fc.constantFrom('min', 'max'), tie('any'), leaf).map(([name, x, y]) => `${name}(${x}, ${y})`),
      fc
        .tuple(tie('any'), fc.constantFrom('% 5', '>> 1', '<< 1', '/ 3 | 0'))
        .map(([x, rest]) => `(${x} ${rest})`),
    ),
  })).any;
}

const [outer, inner] = [expressions(['i', 'a', 'b']), expressions(['i', 'a', 'k', 'j'])];
const relation = fc.constantFrom('<', '<=', '>', '>=', '!=', '==');
const tests = (values) => {
  const one = fc.tuple(values, relation, values).map((parts) => parts.join(' '));
  return fc.oneof(
    one,
    fc.tuple(one, fc.constantFrom('&&', '||'), one).map((parts) => parts.join(' ')),
  );
};
const bodies = fc
  .record({
    guard: fc.option(tests(outer)),
    start: outer,
    end: outer,
    stride: outer,
    step: fc.constantFrom(1, 1, 2, 3, -1, -2),
    isInclusive: fc.boolean(),
    testsFirst: fc.boolean(),
    skip: fc.option(fc.tuple(tests(inner), fc.constantFrom('break', 'continue'))),
    index: inner,
  })
  .map(({ guard, start, end, stride, step, isInclusive, testsFirst, skip, index }) => {
    const goesOn = `k ${step > 0 ? '<' : '>'}${isInclusive ? '=' : ''} ${end}`;
    const round = `${skip && (testsFirst || skip[1] === 'break') ? `if (${skip[0]}) ${skip[1]};` : ''} touch(${index});`;
    const next = `k += ${step}, j += ${stride}`;
    const loop = testsFirst
      ? `for (; ${goesOn}; ${next}) { ${round} }`
      : `do { ${round} ${next}; } while (${goesOn});`;
    return `${guard ? `if (${guard}) return;` : ''} k = ${start}; j = 0; ${loop}`;
  });

function inJavaScript(body, { items, a, b }) {
  const touched = [];
  const work = new Function('i', 'a', 'b', 'min', 'max', 'touch', `let k, j; ${body}`);
  for (let i = 0; i < items; i++) work(i, a, b, Math.min, Math.max, (at) => touched.push(at));
  return touched;
}

test('a launch faults exactly if some work-item goes out of bounds, whatever was launched before', () => {
  const launch = fc.record({
    items: fc.constantFrom(1, 5, 8),
    a: fc.integer({ min: -2, max: 9 }),
    b: upTo(4),
    spare: fc.constantFrom(30, 0, 0, -1),
  });
  const outcomes = new Set();
  const property = fc.property(bodies, fc.array(launch, { minLength: 3, maxLength: 3 }), (body, launches) => {
    const source = `#define touch(at) p[at] = 1
      kernel void k(global char *p, int a, int b) { int i = get_global_id(0), k, j; ${body} }`;
    const kernel = buildKernel(opened, source);
    for (const { spare, ...given } of launches) {
      const touched = inJavaScript(body, { ...given, items: launches[0].items });
      const data = new Int8Array(Math.max(1, touched.reduce((x, y) => Math.max(x, y), 0) + 1 + spare));
      const [buffer] = setArguments(opened, kernel, [data, given.a, given.b]).values();
      cl.enqueueNDRangeKernel(opened.queue, kernel, 1, null, [launches[0].items], null);
      const read = () => cl.enqueueReadBuffer(opened.queue, buffer, true, 0, data.length, data);
      const isSound = touched.every((at) => at >= 0 && at < data.length);
      outcomes.add(isSound);
      if (!isSound)
        expect(read).toThrow(
          expect.objectContaining({ reason: expect.stringMatching(/^out-of-bounds write/) }),
        );
      else {
        read();
        expect([...data.keys()].filter((at) => data[at])).toEqual(
          [...new Set(touched.map(Math.abs))].sort((x, y) => x - y),
        );
      }
      cl.releaseMemObject(buffer);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
  expect(outcomes.size).toBe(2);
});
