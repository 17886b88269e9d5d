// One text with its includes must mean what the files do, under any macros that a device or a build defines.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { inlineIncludes } = require('../../dist/cli/types/inline-includes.js');
const { targets } = require('../../dist/cli/targets.js');
const { CompilationStopped, Diagnostics } = require('../../dist/compiler/diagnostics.js');
const { preprocess } = require('../../dist/compiler/front/preprocess/index.js');
const { describeLocation } = require('../../dist/compiler/log.js');
const { parseCompileOptions } = require('../../dist/compiler/options.js');

const sourceOf = (texts) => ({
  path: '0.h',
  text: texts['0.h'],
  files: { read: (path) => texts[path], identify: posix.normalize, paths: posix },
});
const inlined = (texts, options = '') =>
  inlineIncludes(sourceOf(texts), parseCompileOptions(options, 'build'), new Diagnostics());

/** Each token with its place, or null after an error. */
function tokensOf(source, options) {
  const diagnostics = new Diagnostics();
  try {
    const { tokens } = preprocess(source, parseCompileOptions(options, 'build'), targets.cpu, diagnostics);
    diagnostics.stopOnErrors();
    return tokens.slice(0, -1).map(({ text, location }) => `${describeLocation(location)} ${text}`);
  } catch (error) {
    if (error instanceof CompilationStopped) return null;
    throw error;
  }
}

const guards = [
  (body) => body,
  (body) => `#pragma once\n${body}`,
  (body) => `#ifdef A\n_Pragma( "once" )\n#endif\n${body}`,
  (body, n) => `#ifndef G${n}\n#define G${n}\n${body}\n#endif`,
  (body, n) => `#pragma once\n#if !defined(G${n})\n#define G${n} 1\n${body}\n#endif // G\n`,
  (body, n) => `#ifndef G${n}\n#define G${n}\n${body}\n#else\nagain\n#endif\n`,
];
const header = fc.integer({ min: 1, max: 4 });
const { lines } = fc.letrec((tie) => ({
  lines: fc.array(tie('line'), { maxLength: 4 }).map((all) => all.join('\n')),
  line: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('word', '__LINE__', '/*\n#include "1.h"\n*/', '#define B 1', '#undef G2', 'a \\\n b'),
    header.map((n) => `#include "${n}.h"`),
    header.map((n) => ` # include \\\n <${n}.h> /* two\n lines */`),
    fc
      .tuple(
        fc.constantFrom('A', 'B', '!A', '__has_include("2.h")', '__has_include(<no.h>)'),
        tie('lines'),
        tie('lines'),
        tie('lines'),
      )
      .map(([condition, a, b, c]) => `#if ${condition}\n${a}\n#elif B\n${b}\n#else\n${c}\n#endif`),
  ),
}));

test('random headers give the same tokens, at the same places', () => {
  let compared = 0;
  const files = fc.array(fc.tuple(fc.constantFrom(...guards), lines), { minLength: 5, maxLength: 5 });
  const property = fc.property(files, (parts) => {
    const texts = Object.fromEntries(
      parts.map(([guard, body], n) => [`${n}.h`, guard(`${body}\nend${n}`, n)]),
    );
    // Only a file that is sure to be read once may be part of a circle.
    for (const [n, [guard]] of parts.entries()) {
      if (guard !== guards[1] && (guard !== guards[3] || n === 2))
        texts[`${n}.h`] = texts[`${n}.h`].replace(/\d(?=\.h)/g, (other) => Math.max(other, n + 1));
    }
    texts['5.h'] = 'last';
    const text = inlined(texts);
    for (const options of ['', '-DA', '-DB', '-DA -DB']) {
      const [expected, actual] = [sourceOf(texts), { text }].map((source) => tokensOf(source, options));
      // A circle that passes through an unguarded file three times is refused.
      if (!actual && text.includes('again and again')) continue;
      expect(actual).toEqual(expected);
      compared++;
    }
  });
  fc.assert(property, { seed: 19, numRuns: 150 });
  expect(compared).toBeGreaterThan(500);
});

test.each([1, 3, 4])('headers with guard %i that all include one another are carried once each', (kind) => {
  const all = Array.from({ length: 30 }, (_, n) => `#include "${n}.h"`).join('\n');
  const texts = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`${n}.h`, guards[kind](`${all}\nword`, n)]),
  );
  expect(inlined(texts).match(/word/g)).toHaveLength(30);
});

test("a file's own #line holds after an #include", () => {
  const text = inlined({ '0.h': '#line 70 "made.y"\n#include "1.h"\nafter', '1.h': 'within \\' });
  expect(tokensOf({ text }, '')).toEqual(['1.h:1:1 within', 'made.y:71:1 after']);
});

test.each(['#include "no.h"', '#include NAME', '#if __has_include(NAME)\n#endif', '#include "0.h"'])(
  '%j fails only a build that reaches it',
  (line) => {
    const text = inlined({ '0.h': `#ifdef A\n${line}\n#endif\nword` });
    expect(tokensOf({ text }, '')).toEqual([`0.h:${3 + line.split('\n').length}:1 word`]);
    expect(tokensOf({ text }, '-DA')).toBeNull();
  },
);

test("the last -D is a default for a build's own", () => {
  const text = inlined({ '0.h': 'N F(3)' }, '-DN=1 -DN=2 -DF(x)=x');
  expect(tokensOf({ text }, '').map((token) => token.at(-1))).toEqual(['2', '3']);
  expect(tokensOf({ text }, '-DN=5').map((token) => token.at(-1))).toEqual(['5', '3']);
});
