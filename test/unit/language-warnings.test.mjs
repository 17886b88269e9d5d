// Each faulty source draws a warning from clang 15 by default. Beside it is a near miss that must draw none here.
import { expect, test } from 'vitest';
import { build, diagnosticsOf } from '../support/language-compiler.mjs';

const inFunction = (body, end = 'return 0;') => `
  #define NOTHING(x)
  #define SAME(x) (x)
  #define N 2
  enum E { A, B };
  int f(global int *g, int x, int y, uchar u, int list[4], enum E e) { int a[N] = { 0 }; ${body} ${end} }`;

// biome-ignore format: a table
const mistakes = [
  ['int2 c = (x, y);', 'int2 c = (int2)(x, y);', 'left operand of comma operator has no effect'],
  ['x + 1;', 'x++, y++; (void)x; SAME(x); x && g[0]++; x ? y++ : 0;', 'expression result unused'],
  ['*g;', '*(volatile global int *)g;', 'expression result unused'],
  ['for (x; x < 2; x++) {}', 'for (; x < 2; x++) {}', 'expression result unused'],
  ['x == y;', 'x = ({ x == y; });', 'comparison result unused'],
  ['clamp(x, 0, 1);', 'atomic_inc(g);', 'built-in function that has no other effect'],
  ['if (x = y) x++;', 'if ((x = y)) x++;', "did you mean '=='"],
  ['while (x |= y) y = 0;', 'while (x -= y) y = 0;', "did you mean '!='"],
  ['a[2] = 1;', 'int *end = &a[2]; x = sizeof a[2];', 'array index 2 is past the end'],
  ['x = a[-1];', 'x = (a + 1)[-1];', 'before the beginning'],
  ['int *p = &a[3];', 'if (N > 3) a[3] = 1; x = N > 3 ? a[3] : N > 3 && a[3];', 'past the end'],
  ['switch (N) { case 2: a[2] = 1; }', 'switch (N) { case 3: a[2] = 1; }', 'past the end'],
  ['x = y / (N - 2);', 'if (y && N != 2) x = y / (N - 2);', 'division by zero'],
  ['x = y & 1 == 0;', 'x = y == 1 & x == 0;', "'&' has lower precedence than '=='"],
  ['x = 1 << y + 1;', 'x = 1 << (y + 1);', "'<<' has lower precedence than '+'"],
  ['x = x + (y > 0) ? 1 : 2;', 'x = x + y ? 1 : 2;', "'?:' has lower precedence than '+'"],
  ['x = !x == y;', 'x = !x == !y;', 'logical not is only applied to the left'],
  ['x = y && 4;', 'x = y && N;', "did you mean '&'"],
  ['x = 2 ^ 8;', 'x = 0x2 ^ 8;', 'exclusive or'],
  ['u = 300;', 'u = -1; u = (uchar)300;', 'changes value from 300 to 44'],
  ['x = 1.5f;', 'x = 2.0f; x = 1.5f * 3;', 'changes value from 1.5 to 1'],
  ['long n = 65536 * 65536;', 'long n = 65536L * 65536 + 65536u * 65536;', 'overflow in expression'],
  ['x = u == -1;', 'x = u == 255 || (uint)x == -1;', 'comparison of constant -1'],
  ['g[x] = x++;', 'g[x++] = y++;', "unsequenced modification and access to 'x'"],
  ['x = x++;', 'x = abs(x++); y = (x++, x); y = x++ && x;', 'unsequenced'],
  ['int z = max(x++, x);', 'int z = x = x + 1;', 'unsequenced'],
  ['if (x); y++;', 'if (x) NOTHING(y); if (x); else y++;', 'if statement has empty body'],
  ['for (; x < 2; x++); { y++; }', 'while (g[x++]);', 'loop has empty body'],
  ['if (x) if (y) x++; else y++;', 'if (x) { if (y) x++; else y++; }', "the 'else' belongs"],
  ['x = sizeof list;', 'x = sizeof a + sizeof list[0];', 'size of a pointer'],
].map(([faulty, corrected, words]) => [faulty, inFunction(faulty), inFunction(corrected), words]);

// biome-ignore format: a table
const endings = [
  ['if (x) return 1;', 'if (x) return 1; else return 2;'],
  ['if (x) return 1; else if (y) return 2;', 'if (N == 2) return 1;'],
  ['while (x) return 1;', 'while (1) if (g[x++]) return 1;'],
  ['for (;;) { if (x) break; return 1; }', 'for (;;) { switch (x) { case 1: break; default: return 1; } }'],
  ['do { if (x) continue; return 1; } while (0);', 'do { return 1; } while (0);'],
  ['switch (x) { case 0: return 1; }', 'switch (e) { case A: return 1; case B: return 2; }'],
  ['switch (x) { case 0: break; default: return 1; }', 'switch (x) { case 0: default: return 1; }'],
  ['if (x) goto end; return 1; end: x++;', 'again: if (x--) goto again; return 1;'],
  ['if (x) return 1; x++;', 'if (x) return 1; __builtin_unreachable();'],
].map(([faulty, corrected]) => [faulty, inFunction(faulty, ''), inFunction(corrected, ''), 'does not return a value in all control paths']);

const escaping = [
  'a returned local',
  'int *f(int *p) { int n = 1; return &n; }',
  'int *f(int *p) { return &p[1]; }',
  "local variable 'n' is returned",
];

test.each([...mistakes, ...endings, escaping])('%s draws a warning', (_, faulty, corrected, words) => {
  const outcome = build(faulty);
  expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining(words)]);
  expect(outcome.result).not.toBe(null);
  expect(build(corrected, '-Werror').log).toBe('');
  expect(build(faulty, '-w').log).toBe('');
  expect(build(faulty, '-Werror').result).toBe(null);
});
