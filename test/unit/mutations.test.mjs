import cl from 'strictcl';
import { expect, test } from 'vitest';
import { withContents } from '../../fuzz/mutations/mutate-binary.mjs';
import { originalOptions, originals } from '../../fuzz/mutations/originals.mjs';
import { attempt, trial } from '../../fuzz/mutations/trial.mjs';

const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
const context = cl.createContext(null, [device]);

test.each(originals)('$name builds as it is', ({ text }) => {
  expect(attempt({ device: 'webgpu', options: originalOptions, input: { kind: 'source', text } })).toBe(
    'built',
  );
});

test('mutated sources, options and binaries give a build or a diagnostic', () => {
  const results = Array.from({ length: 200 }, (_, at) => trial(at + 1));
  expect(results.filter(({ fault }) => fault)).toEqual([]);
  // Each of the three kinds is both built and refused.
  expect(new Set(results.map(({ kind, outcome }) => kind + outcome)).size).toBe(6);
});

test.each([
  ['the end of the program has a spelling', ({ spellings }) => spellings.splice(-1, 1, 'const')],
  ['the program ends twice', ({ tokens }) => tokens.push(...tokens.slice(-4, -1), 0)],
  ['a number has no digits', ({ spellings }) => spellings.splice(spellings.indexOf('7'), 1, '')],
  ['a flag is a text', (unit) => Object.assign(unit, { unsafeMath: 'no' })],
])('a binary with a right checksum is refused if %s', (_, change) => {
  const program = cl.createProgramWithSource(context, 'kernel void k(global int *p) { *p = 7; }');
  cl.buildProgram(program);
  const [binary] = cl.getProgramInfo(program, cl.PROGRAM_BINARIES);
  const open = (bytes) => cl.createProgramWithBinary(context, [device], [bytes.length], [bytes]);
  const edited = (edit) => withContents(Buffer.from(binary), ({ units }) => edit(units[0]));
  expect(open(edited(() => {}))).toBeDefined();
  expect(() => open(edited(change))).toThrow(expect.objectContaining({ codeName: 'CL_INVALID_BINARY' }));
});
