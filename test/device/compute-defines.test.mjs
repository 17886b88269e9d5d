import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/compute.mjs';

const context = new Context();
const queue = context.createQueue();
const hasDoubles = cl.getDeviceInfo(context.device, cl.DEVICE_EXTENSIONS).includes('cl_khr_fp64');
const build = (defines) => context.buildProgram('kernel void k(global int *o) {}', { defines });

async function evaluate(Type, typeName, defines, expressions) {
  const statements = expressions.map((expression, at) => `o[${at}] = ${expression};`).join(' ');
  const { k } = context.buildProgram(`kernel void k(global ${typeName} *o) { ${statements} }`, {
    defines,
  }).kernels;
  const out = context.createBuffer(Type, expressions.length);
  queue.singleTask(k(out));
  return [...(await queue.read(out))];
}

test('a float is a float whatever its value', async () => {
  const defines = {
    A: { float: 2 },
    B: { float: 0.1 },
    C: { float: -0 },
    D: { float: -Infinity },
    E: { float: NaN },
  };
  const expressions = ['1 / A', 'sizeof(A)', 'B', 'C', 'D', 'E', '1-D'];
  const expected = [0.5, 4, Math.fround(0.1), -0, -Infinity, NaN, Infinity];
  expect(await evaluate(Float32Array, 'float', defines, expressions)).toEqual(expected);
});

test.runIf(hasDoubles)('a double is a double whatever its value', async () => {
  const defines = { A: { double: 3 }, B: { double: Infinity } };
  const expressions = ['1 / A', 'B', 'sizeof(B)'];
  expect(await evaluate(Float64Array, 'double', defines, expressions)).toEqual([1 / 3, Infinity, 8]);
});

test.skipIf(hasDoubles)('a double is refused where it would become a float', () => {
  expectRefusal(() => build({ A: { double: 3 } }), 'defines.A is a double, but the device has none');
});

test('an integer keeps its type at the ends of its range', async () => {
  const defines = { A: -(2 ** 31), B: -(2n ** 63n), C: { uint: 1 }, D: { ulong: 2n ** 64n - 1n }, E: 1n };
  const expressions = ['A', 'sizeof(A)', 'B', 'B < 0', '-C', 'D >> 1', 'sizeof(E)'];
  const expected = [-(2n ** 31n), 4n, -(2n ** 63n), 1n, 2n ** 32n - 1n, 2n ** 63n - 1n, 8n];
  expect(await evaluate(BigInt64Array, 'long', defines, expressions)).toEqual(expected);
});

test.each([
  [1.5, 'must be whole. Give { float: 1.5 } or { double: 1.5 }'],
  [NaN, 'must be whole'],
  [2 ** 31, 'which no int holds. Give a BigInt'],
  [2n ** 63n, 'which no long holds'],
  [{ uint: -1 }, 'which no uint holds'],
  [{ uint: 0.5 }, 'defines.SIGMA.uint must be a whole number'],
  [{ float: 1e40 }, 'too large for a float'],
  [{ float: '2' }, 'defines.SIGMA.float must be a number'],
  [{ float: 2, double: 2 }, 'one of { float }'],
])('the define %o is refused', (SIGMA, message) => {
  expectRefusal(() => build({ SIGMA }), message);
});
