import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { fromCompiler, functionsAfter, kernel, printed, repeated, run } from './run-pass.mjs';

const { specialiseCalls } = fromCompiler('transform/specialise-calls');
const { runFunctionPass } = fromCompiler('ir/pass');

/** Runs the pass on the kernel's function, and does not simplify the copies. */
const specialise = (times = 1) => ({
  name: 'specialise-calls',
  run(entry, context) {
    const pass = specialiseCalls((copy) => copy);
    let fn = entry;
    for (let time = 0; time < times; time++) fn = runFunctionPass(pass, fn, context);
    return fn;
  },
});
const passes = ['enter-kernel', 'propagate', 'remove-dead-code', specialise()];
const copiesOf = (name, ...given) => functionsAfter(...given).filter((fn) => fn.name === name);

test('calls with the same constants share a copy, and a variable stays an operand', () => {
  const source = `void f(global int *p, int x) { *p = x; } ${kernel('f(p, 1); f(p, a); f(p, 1);')}`;
  expect(printed(source, passes)).toMatchInlineSnapshot(`
    fn f() {
      p: ptr = &arg0
      x: i32 = 1
      store i32 [p] = x, align 4
    }

    fn f.2(x: i32) {
      p: ptr = &arg0
      store i32 [p] = x, align 4
    }

    fn k() {
      call f()
      call f.2(arg1)
      call f()
    }
  `);
});

test('other constants and other buffers get other copies', () => {
  const source =
    'void f(global int *p, int x) { *p = x; } kernel void k(global int *p, global int *q) { f(p, 1); f(p, 2); f(q, 1); }';
  expect(copiesOf('f', source, passes)).toHaveLength(3);
});

test('a float is not worth a copy', () => {
  const source = `void f(global int *p, float x) { *p = x; } ${kernel('f(p, 0.0f); f(p, -0.0f);')}`;
  expect(copiesOf('f', source, passes).map(({ parameters }) => parameters.length)).toEqual([1]);
});

test('copies are capped, however often the pass runs, and the calls past the cap keep their operands', () => {
  const source = `void f(global int *p, int x) { p[x] = x; } kernel void k(global int *p) { ${repeated(40, (n) => `f(p, ${n});`)} }`;
  const twice = [...passes.slice(0, -1), specialise(2)];
  expect(copiesOf('f', source, twice)).toHaveLength(17);
  const launch = executable(source, [...twice, 'resolve-pointers']);
  expect(launch(new Int32Array(40))).toEqual([...Array(40).keys()]);
});

test('each sampler gets its copy, even past the cap', () => {
  const samplers = ['CLK_FILTER_NEAREST', 'CLK_FILTER_LINEAR'];
  const source = `void f(global int *p, int x, sampler_t s) { *p = x; }
    ${repeated(2, (n) => `const sampler_t s${n} = ${samplers[n]};`)}
    ${kernel(repeated(20, (n) => `f(p, ${n}, s${n % 2});`))}`;
  const copies = copiesOf('f', source, passes);
  expect(copies.slice(16).map(({ parameters }) => parameters.map(({ name }) => name))).toEqual([
    ['p', 'x'],
    ['p', 'x'],
  ]);
});

test('a call of a copy keeps its operands in order when a constant turns up among them', () => {
  const { constant } = fromCompiler('ir/build');
  const source = `void f(global int *p, int x, int y) { *p = x - y; } ${kernel('f(p, a, b);')}`;
  const { entry, context } = run(source, passes.slice(0, -1));
  const pass = specialiseCalls((copy) => copy);
  const [call] = pass.run(entry, context);
  const [again] = pass.run(
    { ...entry, body: [{ ...call, operands: [constant('i32', 1), call.operands[1]] }] },
    context,
  );
  expect(again.operands).toEqual([call.operands[1]]);
});
