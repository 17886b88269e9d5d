import { describeCases } from '../support/language-cases.mjs';

const declarations = `
typedef struct { int x, y; } Point;
typedef struct { char tag; Point corners[2]; short tail; } Box;
typedef struct __attribute__((packed)) { char tag; int value; short list[2]; Point point; } Packed;
typedef struct { char tag; int value __attribute__((aligned(16))); } Spread;
typedef struct { char tag; float3 position; } Particle;
#pragma pack(push, 2)
typedef struct { char tag; long value; }
#pragma pack(pop)
Tight;
#pragma pack(push, outer, 1)
#pragma pack(push, 2)
#pragma pack(pop, outer)
typedef struct {
  char tag;
#pragma pack(push, 1)
  struct Inner { char tag; int value; } inner;
#pragma pack(pop)
  _Static_assert(sizeof(struct Inner) == 5, "packed");
  int value;
} Outer;
struct __attribute__((packed)) Early;
struct Early { char tag; int value; };
typedef struct { float x, y, z; } Triple __attribute__((aligned(16)));
enum { TAIL_AT = (size_t)&((Box *)0)->tail / 4 };
typedef union { uint word; uchar bytes[4]; float real; } Bits;
typedef struct { int kind; union { int whole; struct { short low, high; }; }; } Tagged;
typedef struct Node { int value; struct Node *next; } Node;
constant int primes[] = { 2, 3, 5, [5] = 13 };
constant int *constant third = &primes[1] + 1;
constant int *constant fourth = 1 + third;
constant int span = &primes[5] - primes;
constant int *constant nowhere = NULL;
constant char *constant names[] = { "zero", "one" };
constant Box unit = { 'u', { [1].y = 4 }, 9 };
constant float4 weights = (float4)(1, 2, 3, 4) * 2;
constant int COUNT = 3;
extern constant int late;
constant int late = 77;
#define BOTH(p) ((p).x * 10 + (p).y)
typedef Point WidePoint __attribute__((aligned(64)));
int digits(WidePoint p) { return BOTH(p); }
Point at(int x, int y) { return (Point){ x, y }; }
Point swapped(Point p) { int x = p.x; p.x = p.y; p.y = x; return p; }
int readAfterWrite(Point p, Point *alias) { alias->x = 9; return p.x; }
int readAfterGlobalWrite(Point p, global Point *alias) { alias->x = 9; return p.x; }
Box boxed(int n) { Box box = { 1, n, n + 1, n + 2, n + 3 }; return box; }
int trace(int m[][2]) { return m[0][0] + m[1][1]; }`;

// biome-ignore format: a table
describeCases(declarations, {
  layout: [
    [24, 'sizeof(Box)'],
    [16, '__builtin_offsetof(Box, corners[1].y)'],
    [20, '(size_t)&((Box *)0)->tail'],
    [5, 'TAIL_AT'],
    [17, 'sizeof(Packed)'],
    [12, 'sizeof(Outer)'],
    [5, 'sizeof(struct Early)'],
    [64, 'int x __attribute__((aligned(64))); return __alignof__(x);'],
    [161, 'Spread s; Packed p; return __alignof__(s.value) * 10 + __alignof__(p.value);'],
    [23, 'global Triple *p = (global Triple *)memory; p[one] = (Triple){ 1, 2, 3 }; return as_float(memory[4]) * 10 + p[one].z;'],
    [3216, 'sizeof(Spread) * 100 + __alignof__(Spread)'],
    [32, 'sizeof(Particle)'],
    [10, 'sizeof(Tight)'],
    [16, 'sizeof(struct { char tag; long value; })'],
    [6, 'sizeof primes / sizeof *primes'],
    [24, 'int a[COUNT][2]; return sizeof a;'],
    [48, 'sizeof(int[3][4])'],
  ],
  initialisers: [
    [100, 'int a[3] = { one }; return a[0] * 100 + a[1] * 10 + a[2];'],
    [512, 'int a[] = { [3] = one, 2, [0] = 7 }; return sizeof a / 4 * 100 + a[3] * 10 + a[4];'],
    [345, 'Box b = { 1, one, 2, 3, 4, 5 }; return BOTH(b.corners[1]) * 10 + b.tail;'],
    [1567, 'Box b = { .corners[0].y = one, 5, 6, 7 }; return b.corners[0].y * 1000 + BOTH(b.corners[1]) * 10 + b.tail;'],
    [30, 'Point p[1] = { { 1, 2 }, [0] = { 3 * one } }; return BOTH(p[0]);'],
    [120, 'Point p = { one, 2 }; Box b = { 0, p }; return BOTH(b.corners[0]) * 10 + b.corners[1].x;'],
    [0x0700, 'Bits b = { .word = -one, .bytes[1] = 7 }; return b.word;'],
    [0x0002_0001, 'Tagged t = { .low = one, 2 }; return t.whole;'],
    [98 + 0, 'char s[5] = "ab"; return s[one] + s[4];'],
    [100, 'char s[2][2] = { "ab", { "cd" } }; return s[one][one];'],
    [3, 'const int table[] = { 1, 3, 5 }; return table[one];'],
    [3, 'int sum = 0; for (int i = 0; i < 3; i++) { int a[2] = { one }; sum += a[0] + a[1]; a[1] = 5; } return sum;'],
    [5, '((int[]){ 4, 5, 6 })[one]'],
    [21, 'Point p = { one, 2 }; p = (Point){ p.y, p.x }; return BOTH(p);'],
    [8, '(&(Point){ one, 2 })->y *= 4'],
    [12, 'struct __attribute__((packed)) { char c; Point p; } s = { 0, { one, 2 } }; return digits(s.p);'],
    [3, 'int2 v[2] = { one, 2 }; return v[0].y + v[1].y;'],
  ],
  constants: [
    [13 + 0, 'primes[4 + one] + primes[3 + one]'],
    [5 + 3, '*third + third[-one]'],
    [5 + 5, 'fourth[-one] + span'],
    [110, 'names[one][one]'],
    [117 + 4 + 9, 'Box b = unit; return b.tag + b.corners[one].y + b.tail;'],
    [8, 'weights.w'],
    [77, 'constant int *p = &late; return *p;'],
    [99, '"abc"[2 * one]'],
  ],
  structs: [
    [21, 'Point p = { one, 2 }; p = swapped(p); return BOTH(p);'],
    [12, 'Point p = { one, 2 }; swapped(p); return BOTH(p);'],
    [1, 'Point p = { one, 2 }; return readAfterWrite(p, &p);'],
    [0, 'global Point *p = (global Point *)memory; return readAfterGlobalWrite(*p, p);'],
    [4, 'boxed(one).corners[one].y'],
    [34, 'BOTH(zero ? at(1, 2) : at(3, 4))'],
    [2, 'Point a, b, c = { one, 2 }; return (a = b = c).y;'],
    [0x3f, 'Bits b; b.real = one; return b.bytes[3];'],
    [0x0403_0201, 'global Packed *p = (global Packed *)memory; p->value = 0x04030201; return as_int(vload4(0, (global uchar *)memory + 1));'],
    [0x0001_0200_0000n, 'global Packed *p = (global Packed *)memory; p->list[one] = 0x0102; return (long)(uint)memory[2] << 32 | memory[1];'],
    [21, 'Packed p = { .point = { one, 2 } }; return BOTH(swapped(p.point));'],
  ],
  pointers: [
    [111, 'global int *p = one ? NULL : memory; return (p == NULL) * 100 + (memory != NULL) * 10 + !nowhere;'],
    [3, 'int a[4], *p = a + 3 * one; return p - a;'],
    [-2, '(global long *)memory - ((global long *)memory + 2 * one)'],
    [1, 'memory + one > memory && memory + one != memory && &memory[zero] == memory'],
    [6, 'int a[3] = { 1, 2, 3 }, sum = 0; for (int *p = a; p < a + 3; ) sum += *p++; return sum;'],
    [7, 'int a[2] = { 0, 7 }; return one[a];'],
    [19, 'int a = 1, b = 2; *(zero ? &a : &b) = 9; return a * 10 + b;'],
    [5, 'int x = 0, *p = &x, **q = &p; **q = 5 * one; return x;'],
    [321, 'Node c = { 1 }, b = { 2, &c }, a = { 3 * one, &b }; int n = 0; for (Node *p = &a; p; p = p->next) n = n * 10 + p->value; return n;'],
    [8, '(size_t)(memory + 2) - (size_t)memory'],
    [4, 'memory[1] = 4; return *(global int *)((uintptr_t)memory + 4 * one);'],
    [5, 'int m[2][2] = { one, 2, 3, 4 }; return trace(m);'],
    [4, 'int m[2][2] = { one, 2, 3, 4 }, (*row)[2] = m; return (*++row)[1];'],
    [-0xff01, '*memory = -1; ((global uchar *)memory)[one] = 0; return *memory;'],
    [1, 'bool flags[2] = { 2 * one, 0 }; return *(uchar *)flags;'],
    [5060, 'global int4 *v = (global int4 *)memory; v->zx = (int2)(6, 5); return memory[0] * 1000 + memory[1] * 100 + memory[2] * 10 + memory[3];'],
    [7, 'vstore3((int3)(5, 6, 7), one, memory + 1); return memory[6] + memory[7];'],
    [0x3c00, 'vstore_half(1.0f * one, 0, (global half *)memory); return *memory;'],
  ],
});
