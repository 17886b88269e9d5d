// Expected text is that of the C library's printf.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const { formatText, PRINTF_BUFFER_SIZE, printedBytes } = createRequire(import.meta.url)(
  '../../dist/compiler/printf',
);

const format = (text, ...values) =>
  formatText(
    text,
    values.map((value) => [value].flat()),
    ['hello'],
  );

test.each([
  ['%d|%5d|%-5d|%05d|%+d|% d', [-1, 2, 3, -4, 5, 6], '-1|    2|3    |-0004|+5| 6'],
  ['%.3d|%.0d|%08.3d', [7, 0, 7], '007||     007'],
  ['%u|%hhu|%hhd|%hx|%lu', [-1, 257, 255, -1, -1n], '4294967295|1|-1|ffff|18446744073709551615'],
  ['%#x|%#X|%#o|%#x|%#.0o|%#06x', [255, 255, 8, 0, 0, 1], '0xff|0XFF|010|0|0|0x0001'],
  ['%c|%3c|%s|%.2s|%-7s|%%', [65, 66, 0, 0, 0], 'A|  B|hello|he|hello  |%'],
  ['%.0f|%.0f|%.1f|%#.0f|%f', [0.5, 2.5, 0.25, 1, -0], '0|2|0.2|1.|-0.000000'],
  ['%.0f|%e|%.1E', [1e22, 0, 9.96], '10000000000000000000000|0.000000e+00|1.0E+01'],
  ['%g|%g|%g|%g|%#g', [100000, 999999.5, 0.0001, 0.00001, 1], '100000|1e+06|0.0001|1e-05|1.00000'],
  [
    '%a|%a|%.1a|%A|%a',
    [1, 0, 1.03125, -0.75, 5e-324],
    '0x1p+0|0x0p+0|0x1.0p+0|-0X1.8P-1|0x0.0000000000001p-1022',
  ],
  ['%f|%05f|%+F', [Number.NaN, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY], 'nan| -inf|+INF'],
  [
    '%2.2v4hlf|%#v2hhx',
    [
      [1, 2, 3, 4],
      [250, -5],
    ],
    '1.00,2.00,3.00,4.00|0xfa,0xfb',
  ],
])('%s', (text, values, expected) => {
  expect(format(text, ...values)).toBe(expected);
});

test.skipIf(process.platform !== 'linux')("floats print as the system's printf prints them", () => {
  const conversion = fc
    .tuple(
      fc.subarray(['-', '+', ' ', '#', '0']),
      fc.integer({ min: 1, max: 30 }),
      fc.nat(25),
      fc.constantFrom(...'feEgG'),
    )
    .map(([flags, width, precision, letter]) => `%${flags.join('')}${width}.${precision}${letter}`);
  const number = fc.tuple(
    fc.integer({ min: -(2 ** 30), max: 2 ** 30 }),
    fc.oneof(fc.integer({ min: -40, max: 9 }), fc.integer({ min: -1000, max: 990 })),
  );
  const cases = fc.sample(fc.tuple(conversion, number), { seed: 1, numRuns: 2000 });
  const exact = ([whole, power]) => `${whole < 0 ? '-' : ''}0x${Math.abs(whole).toString(16)}p${power}`;
  const words = [cases.map(([text]) => text).join('\n'), ...cases.map(([, value]) => exact(value))];
  const expected = execFileSync('printf', words, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  expect(cases.map(([text, [whole, power]]) => format(text, whole * 2 ** power))).toEqual(
    expected.split('\n'),
  );
});

const module = {
  printfSites: [
    {
      format: '%v2hhd %ld \xc3\xa9\n',
      operands: [
        { type: 'i8', lanes: 2 },
        { type: 'i64', lanes: 1 },
        { type: 'f64', lanes: 16 },
      ],
    },
  ],
  printfStrings: [],
};
const RECORD = [1, -1, 2, 0, 1, ...Array(32).fill(0)];

function printed(claimedRecords) {
  const words = new Int32Array(PRINTF_BUFFER_SIZE / 4);
  words[0] = claimedRecords * RECORD.length * 4;
  for (let at = 1; at + RECORD.length <= Math.min(words.length, words[0] / 4 + 1); at += RECORD.length)
    words.set(RECORD, at);
  return Buffer.from(printedBytes(module, new Uint8Array(words.buffer))).toString();
}

test('records become bytes', () => {
  expect(printed(0)).toBe('');
  expect(printed(2)).toBe('-1,2 4294967296 é\n'.repeat(2));
});

test('a full buffer prints its whole records, and says that the rest was dropped', () => {
  const text = printed(8000);
  expect(text.match(/é/g)).toHaveLength(Math.floor((PRINTF_BUFFER_SIZE - 4) / (4 * RECORD.length)));
  expect(text).toContain('the rest was dropped');
});
