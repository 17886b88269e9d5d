// cl_khr_integer_dot_product, with the specification's definitions in exact arithmetic.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { integerTypes, isNative, mismatches, opened, run, seededRandom } from './harness.mjs';

const ask = (name) => cl.getDeviceInfo(opened.device, cl[`DEVICE_${name}`]);

describe.skipIf(isNative && !ask('EXTENSIONS').includes('cl_khr_integer_dot_product'))(
  'integer dot products',
  () => {
    test.each(['uu_uint', 'ss_int', 'us_int', 'su_int'])('%s', (form) => {
      const result = integerTypes.find(({ name }) => name === form.slice(3));
      const lanes = (word, sign) => new (sign === 'u' ? Uint8Array : Int8Array)(Uint32Array.of(word).buffer);
      const dot = (x, y) =>
        BigInt([...lanes(x, form[0])].reduce((sum, lane, at) => sum + lane * lanes(y, form[1])[at], 0));
      const accumulated = (x, y, z) => result.saturate(dot(x, y) + result.wrap(BigInt(z)));
      const vectors = ['x', 'y']
        .map((name, at) => `as_${form[at] === 'u' ? 'u' : ''}char4(${name})`)
        .join(', ');
      const random = seededRandom(3);
      const edges = [0, 0x7f7f_7f7f, 0x8080_8080, 0xffff_ffff, 0x7fff_ffff, 0x8000_0000];
      const rows = [
        ...edges.flatMap((x) => edges.flatMap((y) => edges.map((z) => [x, y, z]))),
        ...Array.from({ length: 100 }, () => [0, 1, 2].map(() => Math.floor(random() * 2 ** 32))),
      ];
      const cases = [
        [`dot(${vectors})`, dot],
        [`dot_4x8packed_${form}(x, y)`, dot],
        [`dot_acc_sat(${vectors}, (${result.name})z)`, accumulated],
        [`dot_acc_sat_4x8packed_${form}(x, y, z)`, accumulated],
      ];
      // Drivers offer the functions only in OpenCL C 3.0.
      expect(mismatches('uint', rows, 'long', cases, isNative ? '-cl-std=CL3.0' : '')).toEqual([]);
    });

    test.skipIf(isNative)('the device and the macros tell of both kinds of input', () => {
      const bytes = (name) => [...new Uint8Array(ask(`INTEGER_DOT_PRODUCT_${name}_KHR`))];
      expect(bytes('CAPABILITIES')).toEqual([3, 0, 0, 0, 0, 0, 0, 0]);
      for (const input of ['8BIT', '4x8BIT_PACKED'])
        expect(bytes(`ACCELERATION_PROPERTIES_${input}`)).toEqual(Array(24).fill(0));
      expect(ask('EXTENSIONS_WITH_VERSION')).toContainEqual({
        name: 'cl_khr_integer_dot_product',
        version: 2 << 22,
      });
      const macros =
        'cl_khr_integer_dot_product + __opencl_c_integer_dot_product_input_4x8bit + __opencl_c_integer_dot_product_input_4x8bit_packed';
      expect(mismatches('int', [[0]], 'int', [[macros, () => 3]])).toEqual([]);
    });

    test.skipIf(isNative)("a program's own function of such a name is the one that it calls", () => {
      const out = new Int32Array(2);
      const source = `int dot_4x8packed_ss_int(int a, int b) { return 7; }
      int dot(char4 a, char4 b) { return 8; }
      kernel void test(global int *out) { out[0] = dot_4x8packed_ss_int(1u, 1u); out[1] = dot((char4)1, (char4)1); }`;
      run(source, [out], [1]);
      expect([...out]).toEqual([7, 8]);
    });
  },
);
