// Faults in piglit's own tests. Its runner misses them: it accepts any number for a NaN or an infinity.
import { encode } from './values.mjs';

/** Case `index` of the `cases` in a section expects a value that IEEE 754 and OpenCL C rule out. */
const WRONG_EXPECTATIONS = [
  { file: /fdiv-modifiers-f(32|64)/, section: 'fdiv 4.0, y', index: 10, cases: 12, right: 'inf' }, // 4 / 0
  { file: /builtin-float-copysign/, index: 5, cases: 9, right: '4' }, // copysign(-4, NaN)
  { file: /builtin-float-fmod/, index: 5, cases: 6, right: '3' }, // fmod(3, inf)
  { file: /builtin-float-pow-/, index: 5, cases: 6, right: '0' }, // pow(2147483647, -inf)
  { file: /builtin-float-tgamma/, index: 3, cases: 6, right: 'inf' }, // tgamma(0)
];

/** Puts the right value into what a section expects. Vector sections repeat each case once per lane. */
export function correctExpectations(path, test) {
  for (const { file, section = test.name, index, cases, right } of WRONG_EXPECTATIONS) {
    if (!file.test(path) || section !== test.name) continue;
    const [{ type, data, size }] = test.arg_out;
    data.set(encode(type, size / cases / type.size, [right]), (index * size) / cases);
  }
}

const OUT_OF_BOUNDS = { symptom: /out-of-bounds/, note: 'the test accesses memory outside its buffers' };

/** Sections that a correct device may fail. They still count as failures, but do not fail the run. */
const UNSOUND_SECTIONS = [
  { name: /vload.*-(local|private)\.cl: .* offset \w+3$/, ...OUT_OF_BOUNDS },
  { name: /bswap\.cl: v_bswap_v2u16$/, ...OUT_OF_BOUNDS },
  { name: /clz-optimizations\.cl: v_(clz|firstbit)_u16$/, ...OUT_OF_BOUNDS },
  { name: /constant-load\.cl: constant load global write int$/, ...OUT_OF_BOUNDS },
  // It writes ten words into a buffer of eight, and WebGPU may move the last two onto the eighth.
  { name: /pyrit-wpa-psk\.cl: Full$/, ...OUT_OF_BOUNDS },
  {
    name: /amdgcn-f32-inline-immediates\.cl: add integer 64$/,
    symptom: /\[0\] is 8\.968/,
    note: 'the test needs denormals flushed, which -cl-denorms-are-zero only allows',
  },
];

/** Why the failure is the test's fault, if it is. */
export function excuseFor({ file, name, reason }) {
  return UNSOUND_SECTIONS.find((known) => known.name.test(`${file}: ${name}`) && known.symptom.test(reason))
    ?.note;
}
