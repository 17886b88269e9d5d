import { describeCases } from '../support/language-cases.mjs';

const declarations = `
enum Colour { RED, GREEN = 5, BLUE, LAST = BLUE * 2 };
enum Signed { BELOW = -1 };
typedef float pair __attribute__((ext_vector_type(2)));
#define DIGITS(v) ((v).x * 1000 + (v).y * 100 + (v).z * 10 + (v).w)
#define COUNTING ((int4)(one, 2, 3, 4))
__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(uchar x) { return 3; }
__attribute__((overloadable)) int kind(float4 x) { return 4; }
__attribute__((overloadable)) int kind(global int *x) { return 5; }
__attribute__((overloadable)) int kind(private int *x) { return 6; }
__attribute__((overloadable)) uint popcount(uint);
constant short ranged[][3] = { [0 ... 3][1 ... 2] = 7, [2][1] = 5 };
int bump(int *x) { *x += 10; return 1; }
float unfused(float a, float b, float c) {
#pragma OPENCL FP_CONTRACT OFF
  return a * b + c;
}`;

// biome-ignore format: a table
describeCases(declarations, {
  literals: [
    [8 + 16 + 2, '010 + 0x10 + 0b10'],
    [484, 'sizeof(2147483647) * 100 + sizeof(2147483648) * 10 + sizeof(0x80000000)'],
    [1, '-0x80000000 > 0'],
    [0, '-2147483648 > 0'],
    [-1, '0xffffffffffffffffUL'],
    [-1 + 10 + 65 + 39, "'\\xff' + '\\n' + '\\101' + '\\''"],
    [6, 'sizeof("ab" "\\x41" "\\u00e9")'],
    [0x4140_0000, 'as_int(0x1.8p3f)'],
    [0x3f80_0001, 'as_int(1.00000005960464477539062500001f)'],
    [0x3f80_0000, 'as_int(1.000000059604644775390625f)'],
    [0x3f80_0001, 'as_int(0x1.00000100000000000001p0f)'],
    [-1 + 2, '__extension__ __signed__ char c = -1; __const int d = 2; return c + d;'],
    [6 + 12, 'BLUE + LAST'],
  ],
  'promotions and conversions': [
    [256, '(uchar)(254 + one) + (uchar)one'],
    [0, '-one < 1u'],
    [1, '-one < 1L && (long)-one < 1u'],
    [0xffff_ffff, '(uint)-one'],
    [-128, '(char)(127 + one)'],
    [-2, '~(uchar)one'],
    [4, 'sizeof(+(char)one)'],
    [1, '(bool)(256 * one) && (bool)(0.5f * one) && (bool)((long)one << 40)'],
    [-2, '(int)(-2.9f * one)'],
    [16_777_216, '(int)(float)(16777216 + one)'],
    [0xffff_ffff, 'one ? -one : 0u'],
    [1, 'enum Colour c = zero; return c - 1 > 0;'],
    [0, 'enum Signed s = zero; return s - 1 > 0;'],
    [1, 'bool b = one; b++; b += 2; return b;'],
    [1, 'bool b = zero; b--; return b;'],
    [3, 'int x = 7 * one; x *= 0.5f; return x;'],
    [4, 'uchar x = 250 * one; x += 10; return x;'],
    [-42, 'char x = -128 * one; x /= 3; return x;'],
    [44, 'uchar x; return x = 300 * one;'],
  ],
  'extensions of clang': [
    [57, '(zero ?: 5) * 10 + (7 * one ?: 5)'],
    [21, 'int x = one, y = x++ ?: x++; return x * 10 + y;'],
    [8, 'sizeof(one ?: 1L)'],
    [3, 'global int *none = 0; return (none ?: memory + 3) - memory;'],
    [3, 'int n = 0; for (int k = 2 * one; k ?: n < 3; k = max(k - 1, 0)) n++; return n;'],
    [12, 'const float f = 1; return _Generic(f, int: 9, float: 1) * 10 + _Generic(f + COUNTING.x > 0, float: 9, default: 2);'],
    [1, '_Generic(memory, int *: 0, global const int *: 2, global int *: 1)'],
    [4, 'int x = zero; _Generic(x++, int: x, default: x++) += 4; return x;'],
    [3, 'popcount(7u * one)'],
    [24_570, 'sizeof ranged * 1000 + ranged[2 * one][1] * 100 + ranged[3 * one][2] * 10 + ranged[one][0]'],
    [1109, 'int a[] = { [1 ... 3] = one, 9, [3] = 0 }; return a[0] + a[1] * 1000 + a[2] * 100 + a[3] * 10 + a[4];'],
  ],
  'calls that are only ambiguous where size_t has 32 bits': [
    [5, 'min(get_global_size(0) + 4, 1UL << 32)'],
    [3, 'max(3u * one + get_global_id(0), 2UL)'],
    [-5, 'mad24(get_global_size(0), -7 * one, 2)'],
    [-3, 'min(memory - (memory + 3 * one), 1L)'],
  ],
  'shifts of longs by constants': [1, 31, 32, 33, 63].flatMap((count) => {
    const bits = 0xfedc_ba98_7654_3211n;
    const start = `ulong x = ${bits}UL * one; return`;
    return [
      [BigInt.asIntN(64, bits << BigInt(count)), `${start} x << ${count};`],
      [bits >> BigInt(count), `${start} x >> ${count};`],
      [BigInt.asIntN(64, bits) >> BigInt(count), `${start} (long)x >> ${count};`],
    ];
  }),
  'arrays of bytes': [
    [7, 'int sum = 0; for (int k = 0; k < 2 * one; k++) { char a[71] = { 1 }; sum += a[70 * one] + a[67 * one] + a[zero] + 2 + k; a[70] = a[67] = 9; } return sum;'],
    [1567, 'struct { char b[7]; } s = { { 1, 2, 3, 4, 5, 6, 7 * one } }, t = s; return t.b[zero] * 1000 + t.b[4 * one] * 100 + t.b[5] * 10 + t.b[6];'],
  ],
  arithmetic: [
    [-31, '-7 * one / 2 * 10 + -7 * one % 2'],
    [2, '1 << (32 + one)'],
    [2, '1L << (64 + one)'],
    [256, '(uchar)one << 8'],
    [-4, '-8 >> one'],
    [0x7fff_fffc, '(uint)-8 >> one'],
    [4, 'sizeof(one << 1L)'],
    [0xffff_fffe_0000_0001n - 2n ** 64n, '(ulong)(uint)-one * (uint)-one'],
    [-3_333_333_333, '-10000000000L / (3 * one)'],
    [7, 'one + 2 * 3 & 7 | zero ^ 4'],
    [0, 'unfused(4097.0f * one, 4097.0f, -16785408.0f)'],
    [-5, '(int)(1.0f * one - 2.0f * (3 * one))'],
    [-0x8000_0000, 'as_int(-(float)zero)'],
  ],
  'order of effects': [
    [12, 'int x = one; int y = x++; return y * 10 + x;'],
    [22, 'int x = one; int y = ++x; return y * 10 + x;'],
    [0, 'int x = 0; zero && x++; one || x++; return x;'],
    [10, 'int x = one; int y = x && !(x = 0); return y * 10 + x;'],
    [6, 'int x = one; x = x++ ? x + 4 : 0; return x;'],
    [5, 'int x = one; return x += 2, x += 2, x;'],
    [12, 'int x = one; x += bump(&x); return x;'],
    [17, 'int a[3] = {0}, i = zero; a[i++] += 7; return i * 10 + a[0];'],
    [33, 'int x, y; x = y = 3 * one; return x * 10 + y;'],
    [1, 'int x = one; sizeof(x++); return x;'],
    [0, 'global int *p = one ? 0 : memory; return p && *p;'],
    [9, '({ __typeof__(one) t = one + 2; t * t; })'],
    [3, 'int x = one; one ? (void)(x += 2) : (void)x++; return x;'],
  ],
  vectors: [
    [4321, 'DIGITS(COUNTING.wzyx)'],
    [3412, 'DIGITS((int4)(COUNTING.hi, COUNTING.lo))'],
    [1324, 'DIGITS((int4)(COUNTING.even, COUNTING.odd))'],
    [1133, 'DIGITS(COUNTING.s00112233.even.xxzz)'],
    [2, '(int2)(one, 2).y'],
    [15, '((int16)(COUNTING, COUNTING + 4, COUNTING + 8, COUNTING + 12)).sE'],
    [2341, 'int4 v = COUNTING; v = v.yzwx; return DIGITS(v);'],
    [4321, 'int4 v = COUNTING; v.wzyx = v; return DIGITS(v);'],
    [3254, 'int4 v = COUNTING; v.xz += (int2)(2); return DIGITS(v);'],
    [1294, 'int4 v = COUNTING; v.hi.lo = 9; return DIGITS(v);'],
    [127, 'int3 v = COUNTING.xyz; v.hi = (int2)(7, 8); return v.x * 100 + v.y * 10 + v.z;'],
    [-1100, 'DIGITS(COUNTING < 3)'],
    [-10, 'DIGITS(!(COUNTING - 3))'],
    [-1010, 'DIGITS((COUNTING & 1) && COUNTING)'],
    [9299, 'DIGITS((int4)(one, -one, 0, 2) ? COUNTING : 9)'],
    [4, 'sizeof((char4)(one) == (char4)(1))'],
    [2, '((uchar2)(one) << (uchar2)(9)).x'],
    [44, '((uchar2)(200 * one) + (uchar)100).x'],
    [-1, '((int2)true).x'],
    [2345, 'int4 v = COUNTING; v++; return DIGITS(v);'],
    [1934, 'int4 v = COUNTING; v[one] = 9; return DIGITS(v);'],
    [4, '(COUNTING * 2)[one]'],
    [1234, 'int4 v = {one, 2, (int2)(3, 4)}; return DIGITS(v);'],
    [0x0403_0201, 'as_int((char4)(one, 2, 3, 4))'],
    [0x3f80, 'as_ushort2(1.0f * one).y'],
    [0x2_0000_0001, 'as_long(COUNTING.xy)'],
    [164, 'sizeof(float3) * 10 + vec_step(float3)'],
    [5, 'pair p = (float2)(one, 5); return p.y;'],
  ],
  overloads: [
    [1, 'kind((short)one)'],
    [2, 'kind(1.0f)'],
    [3, 'kind((uchar)one)'],
    [4, 'kind((float4)(1))'],
    [56, 'kind(memory) * 10 + kind(&one)'],
    [3, 'atomic_add((global uint *)memory, 3); return *memory;'],
    [8, '(int)fmax(one, 8.0f)'],
  ],
});
