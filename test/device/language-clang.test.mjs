// What clang takes beyond OpenCL C. On `native`, PoCL's clang confirms each value.
import { describeCases } from '../support/language-cases.mjs';

const declarations = `
typedef struct { int a; char b; float c; } Mixed;
typedef struct __attribute__((packed)) { char tag; uint word; } Packed;
constant uchar BYTES[9] = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
constant uint SWAPPED = __builtin_bswap32(0x11223344);

enum Small : uchar { LOW = 1, HIGH = 255 };
enum Wide : long;
enum Wide : long { NEAR = 1, FAR = 1L << 40 };
typedef enum : short { BELOW = -2, NEXT } Unnamed;
typedef enum Early Early;
struct Holder { enum Early *early; };
int signOf(Early early);
enum Early { MINUS = -1, PLUS = 1 };
int signOf(Early early) { return early < 0 ? -1 : 1; }
enum Plain;
enum Plain { FIRST, SECOND };

#define SWAP(a, b) ({ __auto_type kept = (a); (a) = (b); (b) = kept; })
#define WIDE(x) L##x
typedef int Unary(int);
typedef int Unary(int);
typedef Unary Again;
Again twice;
int twice(int x) { return 2 * x; }
int oldStyle(a, p, b) int b, a; global int *p; { return 10 * a + b + *p; }
static implicitInt(int x) { return x + 1; }
`;

// biome-ignore format: a table
describeCases(declarations, {
  'bit operations are constant expressions': [
    [0x44332211, 'SWAPPED'],
    [4, 'int a[__builtin_popcount(0xf0)]; return sizeof a / sizeof *a;'],
    [1, 'switch (27 * one) { case __builtin_clz(16): return 1; } return 0;'],
    [3, 'char a[__builtin_strlen("abc")]; return sizeof a;'],
  ],
  'operands are evaluated once': [
    [0x01000000 + 2, 'int n = one; uint r = __builtin_bswap32(n++); return r + n;'],
    [234, 'int a[2] = { 0, 0 }, i = zero, n = one; __builtin_add_overflow(n++, 3, &a[i++]); return 100 * n + 30 * i + a[0];'],
    [1, 'int n = INT_MAX * one; return __builtin_add_overflow(n, 1, &n) && n == INT_MIN;'],
    [1, 'int n = zero; __builtin_prefetch(memory + n++, 0, 3); return n;'],
  ],
  memory: [
    [0x3f800000, 'float f = one; int i; __builtin_memcpy(&i, &f, 4); return i;'],
    [0x05040302, 'uint w; __builtin_memcpy(&w, BYTES + one, 4); return w;'],
    [0x02030400, 'uint w = 0x01020304; __builtin_memcpy((global char *)memory + one, &w, 4); return memory[0];'],
    [0x06050403, 'memory[0] = 0x04030201; memory[1] = 0x08070605; uint w; __builtin_memcpy(&w, (global char *)memory + 2 * one, 4); return w;'],
    [77, 'Packed p = { 1, 77 * one }; uint w; __builtin_memcpy(&w, &p.word, 4); return w;'],
    [12, 'Mixed a = { 3 * one, 4, 5 }, b; __builtin_memcpy(memory, &a, sizeof a); __builtin_memcpy(&b, memory, sizeof b); return b.a + b.b + b.c;'],
    [9, 'int n = 9 * one, *p = &n, *q; __builtin_memcpy(&q, &p, sizeof p); return *q;'],
    [0x030201, '__builtin_memcpy(memory, BYTES, 3 * one); return memory[0];'],
    [5, 'int a, b = 5 * one; return (size_t)__builtin_memcpy(&a, &b, 4) == (size_t)&a ? a : 0;'],
    [0x03020101, 'memory[0] = 0x04030201; global char *p = (global char *)memory; __builtin_memmove(p + one, p, 3); return memory[0];'],
    [2344, 'int a[4] = { 1, 2, 3, 4 }; __builtin_memmove(a, a + one, 12); return a[0] * 1000 + a[1] * 100 + a[2] * 10 + a[3];'],
    [0x00ababab, '__builtin_memset(memory, 0x1ab, 3 * one); return memory[0];'],
    [3, 'int a[3] = { one, 2, 3 }; __builtin_memset(a, 0, 8); return a[0] + a[1] + a[2];'],
    [-1, 'long n; __builtin_memset(&n, -1, sizeof n); return n;'],
    [7, 'memory[0] = 7; __builtin_memset(memory, 1, zero); __builtin_memcpy(memory, BYTES, 0); return memory[0];'],
    [6, '__builtin_nontemporal_store(6 * one, memory + 1); return __builtin_nontemporal_load(memory + one);'],
    [8, 'int n = 8 * one, *p = (int *)(size_t)__builtin_assume_aligned(&n, 4); return *p;'],
  ],
  vectors: [
    [8152, 'int4 a = (int4)(1, 2, 3, 4) * one, b = a + 4; int4 r = __builtin_shufflevector(a, b, 7, 0, 4, 1); return r.x * 1000 + r.y * 100 + r.z * 10 + r.w;'],
    [46, 'int3 a = (int3)(1, 2, 3) * one, b = a + 3; int2 r = __builtin_shufflevector(a, b, 3, 5); return r.x * 10 + r.y;'],
    [42, 'float4 a = (float4)(1, 2, 3, 4); a = __builtin_shufflevector(a, (int4)(3, 5, 0, 0) * one); return a.x * 10 + a.y;'],
    [-18, 'int2 r = __builtin_convertvector((float2)(-2.75f, 2.5f) * one, int2); return r.x * 10 + r.y;'],
    [44, '__builtin_convertvector((int2)(300 * one), uchar2).y'],
    [10, '__builtin_reduce_add((int4)(1, 2, 3, 4) * one)'],
    [44, '__builtin_reduce_add((uchar2)(200, 100 * one))'],
    [24, '__builtin_reduce_mul((long4)(1, 2, 3, 4) * one)'],
    [-3, '__builtin_reduce_min((char4)(one, -3, 2, 0))'],
    [7, '__builtin_reduce_max((float4)(one, 7, 2, 0))'],
    [7, '__builtin_reduce_xor((uint4)(one, 2, 12, 8))'],
    [-4, '-__builtin_elementwise_abs((int2)(-4 * one)).x'],
    [3, '__builtin_elementwise_max((float2)(one, 2), (float2)(3, 0)).x'],
    [2, '__builtin_elementwise_roundeven(2.5f * one)'],
    [127, '__builtin_elementwise_add_sat((char2)(100 * one), (char2)(100)).y'],
  ],
  math: [
    [3, '__builtin_sqrtf(9 * one) + 0.5f'],
    [5, '__builtin_fabsf(-5.0f * one)'],
    [5, '__builtin_fabs(-5.0f * one)'],
    [-2, '__builtin_copysignf(2, -one)'],
    [7, '__builtin_fmaf(2, 3, one)'],
    [-3, '__builtin_floorf(-2.5f * one)'],
    [2, '__builtin_nearbyintf(2.5f * one)'],
    [1, '__builtin_fminf(one, __builtin_nanf(""))'],
    [8, '__builtin_powif(2 * one, 3) + 0.5f'],
    [1, '__builtin_isnan(as_float(0x7fc00000 * one))'],
    [-1, '__builtin_isinf_sign(as_float(0xff800000 * one))'],
    [1, '!!__builtin_signbit(as_float(0x80000000 * one))'],
    [1, '__builtin_isless(1.0f * one, 2)'],
    [35, '10 * __builtin_fpclassify(1, 2, 3, 4, 5, 1.0f * one) + __builtin_fpclassify(1, 2, 3, 4, 5, (float)zero)'],
  ],
  'choices at build time': [
    [1, 'sizeof __builtin_choose_expr(1, (char)0, 0L)'],
    [5, 'int a = 0, b = 0; __builtin_choose_expr(0, a, b) = 5 * one; return b - a;'],
    [0, 'int n = zero; __builtin_choose_expr(1, 0, n++); return n;'],
    [1, '__builtin_types_compatible_p(const int, __typeof__(one))'],
    [0, '__builtin_types_compatible_p(int, uint) + __builtin_types_compatible_p(int *, const int *)'],
    [1, '__builtin_types_compatible_p(int[], int[3])'],
    [6, '__builtin_expect_with_probability(3 * one, 1, 0.5) + __builtin_unpredictable(3 * one)'],
  ],
  enums: [
    [11, 'sizeof(enum Small) * 10 + sizeof HIGH'],
    [0, 'enum Small s = HIGH; s += one; return s;'],
    [255, 'enum : uchar { ALL = -1 }; return ALL;'],
    [2 ** 40 + 8, 'FAR + sizeof NEAR'],
    [-2, 'Unnamed u = NEXT; return u * (int)sizeof u;'],
    [-1, 'signOf(MINUS * one)'],
    [-1, 'Early e = -one; struct Holder h = { &e }; return *h.early;'],
    [2 ** 32 - 1, '(enum Plain)-one'],
    [1, '_Generic((enum Plain)0, enum Plain: 1, default: 2)'],
  ],
  __auto_type: [
    [1, '__auto_type c = (char)one; return sizeof c;'],
    [21, 'int a = one, b = 2; SWAP(a, b); return 10 * a + b;'],
    [3, '__auto_type p = BYTES; return p[2 * one];'],
    [4, '__auto_type n = *memory; n += 4; return n + *memory;'],
    [7, 'const __auto_type *p = memory; memory[1] = 7; return p[one];'],
    [6, 'int sum = 0; for (__auto_type i = one; i < 4; i++) sum += i; return sum;'],
    [9, 'Mixed m = { 9 * one }; __auto_type copy = m; m.a = 0; return copy.a;'],
    [2, 'int n = one; __auto_type old = n++; return n * old;'],
  ],
  'the rest of C99, and older forms': [
    [6, 'twice(3 * one)'],
    [12, 'oldStyle(one, memory, 2)'],
    [5, 'const n = 3; return implicitInt(n + one);'],
    [0x20ac, "L'\\u20ac'"],
    [8, 'sizeof WIDE("a")'],
    [12, 'sizeof("a" L"é")'],
    [0xe9 + 16, 'int s[4] = L"aé"; return s[one] + s[3] + sizeof s;'],
    [1, "\n#if L'\\xff' == 255\nreturn 1;\n#endif\n"],
    [23, 'Mixed m = { b: 2 }; int a[2] = { [1] 3 }; return 10 * m.b + a[one];'],
    [0, 'memory == 1'],
  ],
});
