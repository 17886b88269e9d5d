import { describeCases } from '../support/language-cases.mjs';

// Each piece notes the steps that it takes as the digits of `t`.
const declarations = `
#define S(digit) (t = t * 10 + (digit))
long falling(int x) {
  long t = 0;
  switch (x) { case 0: S(1); default: S(2); case 1: case 2: S(3); break; case 3: S(4); }
  return t;
}
long duff(int count) {
  long t = 0;
  int n = (count + 2) / 3;
  switch (count % 3) { case 0: do { S(3); case 2: S(2); case 1: S(1); } while (--n > 0); }
  return t;
}
int chain(int x) { ${Array.from({ length: 40 }, (_, n) => `if (x <= ${n}) x = ${100 + n}; else`).join(' ')} x = -1; return x; }`;

const steps = (code) => `long t = 0; int i = zero; ${code} return t;`;

// biome-ignore format: a table
describeCases(declarations, {
  loops: [
    [124, steps('for (i = one; i < 9; i++) { if (i == 3) continue; if (i == 5) break; S(i); }')],
    [13, steps('do { if (++i == 2) continue; S(i); } while (i < 3);')],
    [7, steps('do S(7); while (zero);')],
    [123, steps('while (i++ < 3) S(i);')],
    [1212, steps('for (; i < 2; S(2), i++) { S(1); continue; }')],
    [151, steps('i = one; S(i); for (int i = 5; i < 6; i++) S(i); S(i);')],
    [12, steps('for (;;) { ({ if (i == 2) break; }); S(++i); }')],
    [123, steps('_Pragma("unroll") for (int k = 1; k < 4; k++) S(k * one);')],
  ],
  'else if': [
    [100, 'chain(zero)'],
    [116, 'chain(16 * one)'],
    [139, 'chain(39 * one)'],
    [-1, 'chain(40 * one)'],
    [2, steps('if (one) if (zero) S(1); else S(2);')],
    [123, steps('if (!S(1)) S(9); else if (S(2)) S(3); else if (S(4)) S(5);')],
  ],
  switch: [
    [123, 'falling(zero)'],
    [3, 'falling(2 * one)'],
    [4, 'falling(3 * one)'],
    [23, 'falling(-one)'],
    [1321, 'duff(4 * one)'],
    [21321, 'duff(5 * one)'],
    [321, 'duff(3 * one)'],
    [0, steps('switch (one) { S(1); case 0: S(2); }')],
    [4, steps('switch (one) { int late; case 1: late = 4; S(late); }')],
    [2, steps('switch ((long)one << 32) { case 0: S(1); break; case 1L << 32: S(2); }')],
    [1, steps('switch ((uint)-one) { case -1: S(1); }')],
    [0, steps('switch ((uchar)-one) { case -1: S(1); }')],
    [2, steps('switch (5 * one) { case 1 ... 3: S(1); break; case 4 ... 6: S(2); }')],
    [13_233, steps('for (; i < 4; i++) { switch (i) { case 0: S(1); break; case 1: continue; case 2: S(2); } S(3); }')],
    [23, steps('switch (one) { case 0: if (zero) { case 1: S(2); } else S(9); S(3); }')],
    [123, steps('switch (one) { case 1: switch (zero) { case 0: S(1); case 1: S(2); break; } case 2: S(3); }')],
  ],
  goto: [
    [13, steps('S(1); if (one) goto end; S(2); end: S(3);')],
    [123, steps('again: S(++i); if (i < 3) goto again;')],
    [119, steps('for (;;) for (;;) { if (i++ == 2) goto out; S(1); } out: S(9);')],
    [212, steps('goto inside; for (; i < 2; i++) { S(1); inside: S(2); }')],
    [2, steps('goto inside; if (S(8)) S(1); else { inside: S(2); }')],
    [12, steps('if (one) { S(1); goto other; } else { S(9); other: S(2); }')],
    [21, steps('if (zero) { back: S(1); } else { S(2); goto back; }')],
    [23, steps('goto inside; switch (S(8)) { case 8: S(1); inside: S(2); case 9: S(3); break; default: S(4); }')],
    [2121, steps('goto b; a: S(1); if (++i == 2) goto end; b: S(2); goto a; end:;')],
    [11_211, steps('for (int k = 0; ; k++) { retry: S(1); if (i++ & 1) { if (k) break; S(2); continue; } goto retry; }')],
    [113, steps('switch (one) { case 1: again: S(1); if (i++) break; goto again; case 2: S(2); } S(3);')],
    [121, steps('while (i < 2) { top: S(1); switch (i++) { case 0: S(2); goto top; case 1: continue; } S(9); }')],
    [5, steps(`goto inside; ${Array.from({ length: 20 }, (_, n) => `if (zero == ${n}) { ${n === 3 ? 'inside: S(5);' : 'S(1);'} } else`).join(' ')} S(2);`)],
  ],
});
