// Programs on 64-bit sizes and doubles, launched with small arguments and then with large ones. The modern kind adds
// halves, sub-groups and OpenCL C 2.0.
import { braced, record } from '../plain/statements.mjs';
import { doubleStatement, halfStatement } from './floats.mjs';
import { recordLong, size, sizeStatement } from './sizes.mjs';
import { version2Declarations, version2Statement } from './version-2.mjs';

const PARAMETERS =
  'global const uint *input, global ulong *traces, global uint *first, global uint *second, int n, uint m, ulong big';
const EDGES = [0, 1, 255, 46340, 46341, 65536, 2 ** 24, 2 ** 30, 2 ** 31 - 1];

function scalars(chance, isSmall) {
  const pick = (...more) =>
    isSmall || chance.oneIn(2) ? chance.below(40) : chance.pick([...EDGES, ...more]);
  return [
    ['int', pick(-1, -9, -(2 ** 31))],
    ['uint', pick(2 ** 31, 2 ** 32 - 1)],
    ['ulong', pick(2 ** 32, 2 ** 40 + 5)],
  ];
}

function layoutStatement(chance) {
  const fields = chance
    .shuffled(['char c;', 'global uint *p;', 'size_t s;', 'int i;', 'ptrdiff_t d[2];'])
    .join(' ');
  return [
    `struct { ${fields} } both[2] = {{ .p = mine }, { .p = mine + 3, .s = ${size(chance, 1)} }};`,
    record('sizeof both + ((char *)&both[1].i - (char *)both) * 256'),
    `both[trace & 1].p[1] += __builtin_${chance.pick(['popcountl', 'bswap64'])}(both[1].s);`,
  ];
}

function helperCall(chance, seed) {
  return [recordLong(`spread${seed}(${size(chance, 2)}, ${size(chance, 1)})`)];
}

function program(chance, seed, isModern) {
  const kernel = `random${seed}`;
  const statement = () =>
    chance.firstOf([
      [isModern ? 2 : 6, () => sizeStatement(chance)],
      [1, () => helperCall(chance, seed)],
      [1, () => layoutStatement(chance)],
      [2, () => doubleStatement(chance)],
      [isModern ? 1 : 0, () => halfStatement(chance)],
      [isModern ? 6 : 0, () => version2Statement(chance, seed)],
    ]);
  const attribute = isModern ? `__attribute__((intel_reqd_sub_group_size(${chance.pick([4, 8])}))) ` : '';
  const lines = [
    '#pragma OPENCL FP_CONTRACT OFF',
    ...(isModern ? ['#pragma OPENCL EXTENSION cl_khr_fp16 : enable', ...version2Declarations(seed)] : []),
    ...braced(`size_t spread${seed}(size_t a, size_t b)`, ['if (a > b) return a - b;', 'return a * b + 1;']),
    ...braced(`${attribute}kernel void ${kernel}(${PARAMETERS})`, [
      'uint id = get_global_id(0) - get_global_offset(0), trace = traces[id], own[8] = {1};',
      'global uint *mine = first + 8 * id;',
      ...(isModern ? ['local uint shared[8];', 'shared[id % 8] = id;'] : []),
      ...chance.repeat(4, 8, () => braced('', statement())).flat(),
      `for (int at = 0; at < 8; at++) ${record('own[at]')}`,
      'traces[id] = trace;',
    ]),
  ];
  // Intel's runtime takes ids to be below 2^31, and PoCL 3.1 gets some kernels wrong at an offset beyond that.
  const offsets = isModern ? [64, 70_000] : [64, 70_000, 2 ** 31 - 8];
  const launches = [true, false, false, false].map((isSmall) => ({
    scalars: scalars(chance, isSmall),
    offset: [isSmall || chance.oneIn(2) ? 0 : chance.pick(offsets), 0],
  }));
  const options = isModern ? '-cl-std=CL2.0' : '';
  return { kernel, source: `${lines.join('\n')}\n`, options, global: [16, 1], local: [8, 1], launches };
}

export const wideProgram = (chance, seed) => program(chance, seed, false);
export const modernProgram = (chance, seed) => program(chance, seed, true);
