// A row for each rule of the verifier. The forms are built by hand, as the constructors would fold them.
import { expect, test } from 'vitest';
import { fromCompiler, kernel, run } from './passes/run-pass.mjs';

const { verifyFunction } = fromCompiler('ir/verify');
const { runFunctionPass } = fromCompiler('ir/pass');
const { argumentRegion, assign, pointerTo, read } = fromCompiler('ir/build');

const local = (type) => ({ name: 'x', type });
const value = (type) => read(local(type));
const op = (name, type, ...types) => ({ kind: 'op', op: name, type, operands: types.map(value) });
const computing = (expr) => assign(local(expr.type), expr);
const buffer = pointerTo(argumentRegion(0));
const at = (bytes, base = buffer) => ({ kind: 'op', op: 'offset', type: 'ptr', operands: [base, bytes] });
const access = { pointer: buffer, align: 4, location: null };
const load = (types, rest) => ({ kind: 'load', ...access, targets: types.map(local), ...rest });
const store = (types, rest) => ({ kind: 'store', ...access, values: types.map(value), ...rest });
const atomic = (name, type, count) => ({
  kind: 'atomic',
  ...access,
  op: name,
  target: local(type),
  operands: Array(count).fill(value(type)),
});
const copy = (source) => ({ kind: 'copy', ...access, source, size: 8 });
const callee = { name: 'g', parameters: [local('i32')], results: ['f32'], body: [] };
const call = (operands, targets) => ({
  kind: 'call',
  callee,
  operands: operands.map(value),
  targets: targets.map(local),
});
const choice = (type, accept = []) => ({ kind: 'if', condition: value(type), accept, reject: [] });
const loop = (parts) => ({ kind: 'loop', body: [], continuing: [], exitIf: null, ...parts });
const select = (type, values, otherwise = []) => ({
  kind: 'switch',
  selector: value(type),
  cases: values.map((each) => ({ values: [each], body: [] })),
  otherwise,
});
const returning = (...types) => ({ kind: 'return', values: types.map(value) });
const declare = (space) => ({ kind: 'declare', allocation: { kind: 'allocation', name: 'v', space } });
const constant = (type, number) => computing({ kind: 'constant', type, value: number });
const unwrapped = (name, type) => computing({ ...op(name, type, type, type), noWrap: true });
const [leave, goOn] = [{ kind: 'break' }, { kind: 'continue' }];

const verifying = (parts, removed) => () =>
  verifyFunction(
    { name: 'f', parameters: [], results: ['i32'], body: [], ...parts },
    new Set([removed]),
    'some-pass',
  );

// Each row has a statement that breaks the rule, and its nearest neighbour that keeps it.
test.each([
  ['the value has another type than its target', assign(local('u32'), value('i32')), computing(value('i32'))],
  ["'x' is read as another type", computing({ ...value('i32'), type: 'u32' }), computing(value('u32'))],
  ['256 is no u8', constant('u8', 256), constant('u8', 255)],
  ['0.1 is no f32', constant('f32', 0.1), constant('f64', 0.1)],
  ['1 is no i64', constant('i64', 1), constant('i64', 1n)],
  ['0 is no ptr', constant('ptr', 0), constant('u32', 0)],
  ['div of i32 has no noWrap form', unwrapped('div', 'i32'), unwrapped('mul', 'i32')],
  ['add of i16 has no noWrap form', unwrapped('add', 'i16'), unwrapped('add', 'u32')],
  ['the operands do not fit the callee', call(['u32'], ['f32']), call(['i32'], ['f32'])],
  ['the targets do not fit the callee', call(['i32'], []), call(['i32'], ['f32'])],
  ['the condition is no bool', choice('i32'), choice('bool')],
  ['the condition is no bool', loop({ exitIf: value('i32') }), loop({ exitIf: value('bool') })],
  ['the selector is no 32-bit integer', select('u8', []), select('u32', [])],
  ['two cases have one value', select('u32', [-1, 0xffff_ffff]), select('u32', [-1, 1])],
  ['the values do not fit the results', returning('f32'), returning('i32')],
  ['a jump leaves a continuing block', loop({ continuing: [returning()] }), loop({ body: [returning()] })],
  ['the jump has nowhere to go', choice('bool', [leave]), select('u32', [], [leave])],
  ['the jump has nowhere to go', select('u32', [], [goOn]), loop({ body: [select('u32', [], [goOn])] })],
  [
    'the jump has nowhere to go',
    loop({ continuing: [leave] }),
    loop({ continuing: [loop({ body: [leave] })] }),
  ],
  ['only private variables are declared', declare('local'), declare('private')],
  ['the flags are no u32', { kind: 'barrier', flags: value('i32') }, { kind: 'fence', flags: value('u32') }],
  ['the alignment is no power of two', load(['i32'], { align: 12 }), load(['i32'], { align: 1 })],
  [
    'the address is no pointer',
    load(['i32'], { pointer: value('u32') }),
    load(['i32'], { pointer: value('ptr') }),
  ],
  ['the address is no pointer', copy(value('u32')), copy(buffer)],
  ['the access has no lanes, or bools', load([]), load(['u8'])],
  ['the access has no lanes, or bools', store(['bool']), store(['u8'])],
  ['the lanes differ in type', store(['i32', 'u32']), store(['i32', 'i32'])],
  ['an atomic takes a word or a long', atomic('add', 'i16', 1), atomic('add', 'i64', 1)],
  [
    'the atomic has too many or few operands',
    atomic('compareExchange', 'i32', 1),
    atomic('compareExchange', 'i32', 2),
  ],
])('%s (%#)', (rule, broken, sound) => {
  expect(verifying({ body: [broken] })).toThrow(rule);
  expect(verifying({ body: [sound] })).not.toThrow();
});

test.each([
  ['add i32 i32 u32', 'add i32 i32 i32'],
  ['add bool bool bool', 'xor bool bool bool'],
  ['neg f32 f32 f32', 'neg f32 f32'],
  ['rem f32 f32 f32', 'div f32 f32 f32'],
  ['and f32 f32 f32', 'and u8 u8 u8'],
  ['shl i32 i32 i32', 'shl i32 i32 u32'],
  ['clz i32 i32', 'clz u32 u32'],
  ['sqrt i32 i32', 'sqrt f64 f64'],
  ['fma f32 f32 f32', 'fma f32 f32 f32 f32'],
  ['lt i32 i32 i32', 'lt bool i32 i32'],
  ['eq bool i32 u32', 'eq bool ptr ptr'],
  ['select i32 i32 i32 i32', 'select i32 bool i32 i32'],
  ['convert bool i32', 'convert i32 bool'],
  ['convert ptr i32', 'convert ptr u32'],
  ['convert u64 ptr', 'convert u32 ptr'],
  ['bitcast f64 i32', 'bitcast f32 i32'],
  ['offset ptr ptr i32', 'offset ptr ptr u32'],
])('there is no operation "%s", but there is "%s"', (broken, sound) => {
  const [name, type, ...operands] = broken.split(' ');
  expect(verifying({ body: [computing(op(name, type, ...operands))] })).toThrow(
    `${name} cannot make a ${type} of (${operands.join(', ')})`,
  );
  expect(verifying({ body: [computing(op(...sound.split(' ')))] })).not.toThrow();
});

test.each([
  ['pointers', 'pointers have been resolved', computing(buffer), load(['i32'])],
  [
    'pointers',
    'the pointer is not a region and an offset',
    load(['i32'], { pointer: at(value('u32'), at(value('u32'))) }),
    load(['i32'], { pointer: at(value('u32')) }),
  ],
  ['longs', '64-bit integers have been lowered', load(['i64']), load(['f64'])],
  [
    'longs',
    '64-bit integers have been lowered',
    computing(op('convert', 'i32', 'u64')),
    computing(op('convert', 'i32', 'u32')),
  ],
  ['byte accesses', 'copies have been lowered', copy(buffer), load(['u32', 'u32'])],
  ['byte accesses', 'the access is not in aligned words', load(['u8']), store(['u8'], { align: 1 })],
  ['byte accesses', 'the access is not in aligned words', store(['u8', 'u8']), store(['u16'])],
  ['byte accesses', 'the access is not in aligned words', load(['f32'], { align: 2 }), load(['f32'])],
])('once %s are removed: %s (%#)', (removed, rule, broken, sound) => {
  expect(verifying({ body: [broken] })).not.toThrow();
  expect(verifying({ body: [broken] }, removed)).toThrow(rule);
  expect(verifying({ body: [sound] }, removed)).not.toThrow();
});

test('a resolved offset is a u32', () => {
  expect(verifying({ body: [load(['i32'], { pointer: at(value('i32')) })] }, 'pointers')).toThrow(
    'the offset is no u32',
  );
});

test('parameters and results are checked', () => {
  expect(verifying({ parameters: Array(2).fill(local('i32')) })).toThrow('a parameter is listed twice');
  expect(verifying({ parameters: [local('ptr')] }, 'pointers')).toThrow('pointers have been resolved');
  expect(verifying({ results: ['i64'] }, 'longs')).toThrow('64-bit integers have been lowered');
});

test('a pass that is broken on purpose is named, with the function and the statement', () => {
  const broken = { name: 'broken', run: (entry) => ({ ...entry, body: [leave] }) };
  expect(() => run(kernel(''), ['enter-kernel', broken, 'simplify'])).toThrow(
    "Pass 'broken' left an invalid intermediate form in 'k': the jump has nowhere to go, at: break",
  );
});

test('so is one that leaves in a callee what it claims to remove', () => {
  const idle = { name: 'idle', removes: 'longs', run: (entry) => entry };
  expect(() => run(`long f() { return 1; } ${kernel('f();')}`, [idle])).toThrow(
    /Pass 'idle' .* in 'f': 64-bit/,
  );
});

test('so is a function pass, and not the pass that runs it', () => {
  const inner = { name: 'inner', run: () => [leave] };
  const outer = { name: 'outer', run: (entry, context) => runFunctionPass(inner, entry, context) };
  expect(() => run(kernel(''), [outer])).toThrow("Pass 'inner'");
});
