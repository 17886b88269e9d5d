// Statements on `size_t` and its kin, whose values lie on either side of what a word holds. They use the kernel's
// scalars `n`, `m` and `big`, and `input`, `mine` and `own`.
import { braced, record } from '../plain/statements.mjs';

/** Not `get_global_id(1)`: for Intel's runtime, the `max` of that and 16 is 0. */
const INPUTS = [
  'get_global_id(0)',
  'get_global_offset(0)',
  'get_local_id(0)',
  'get_group_id(0)',
  'get_global_size(0)',
];
const MORE_INPUTS = [
  'get_local_size(0)',
  'get_num_groups(0)',
  'n',
  'm',
  'big',
  'n',
  'm',
  'input[3]',
  '(uchar)input[4]',
];
const CONSTANTS = [
  '1',
  '2',
  '3',
  '7',
  '64',
  '255',
  '1000',
  '46341',
  '65536',
  '0x7fffffff',
  '0x80000000',
  '-1',
  '-64',
  '~7',
];
const CASTS = ['size_t', 'size_t', 'long', 'uint', 'int', 'short', 'uchar'];

export const recordLong = (value) =>
  `${record(`(uint)(${value})`)} ${record(`(uint)((ulong)(${value}) >> 32)`)}`;

/** A `size_t`. Only unsigned operations can overflow in it. */
export function size(chance, depth, names = []) {
  if (depth === 0 || chance.oneIn(6))
    return `(size_t)(${chance.pick(chance.oneIn(4) ? CONSTANTS : [...INPUTS, ...MORE_INPUTS, ...names, ...names])})`;
  const [a, b, c] = [0, 1, 2].map(() => size(chance, depth - 1 - chance.below(depth), names));
  const count = chance.pick([1, 2, 5, 16, 30, 31, 32, 40]);
  const signed = (text) => (chance.oneIn(3) ? text.replaceAll('@', '(long)') : text.replaceAll('@', ''));
  return chance.firstOf([
    [8, () => `(${a} ${chance.pick([...'++--**&|^'])} ${b})`],
    [2, () => signed(`(size_t)(@${a} ${chance.pick([...'/%'])} @((${b} & 0xffff) + 1))`)],
    [1, () => `(${a} ${chance.pick([...'/%'])} (${b} | 1))`],
    [
      2,
      () =>
        chance.pick([`(${a} << ${count})`, signed(`(size_t)(@${a} >> ${count})`), `(${a} >> (${b} & 63))`]),
    ],
    [2, () => signed(`(size_t)${chance.pick(['min', 'max'])}(@${a}, @${b})`)],
    [2, () => signed(`(@${a} ${chance.pick(['<', '<=', '==', '>'])} @${b} ? ${c} : ${a})`)],
    [2, () => `(size_t)(${chance.pick(CASTS)})${a}`],
    [1, () => `(size_t)((uint)${a} ${chance.pick([...'+-*'])} (uint)${b})`],
    [1, () => `(${chance.pick([...'-~'])}${a})`],
    [1, () => signed(`(size_t)as_uint((float)@${a})`)],
  ]);
}

/** Each ends after a few rounds, whatever its bounds. */
function loop(chance, names, inner) {
  const name = `i${names.length}`;
  const [start, limit, step] = [0, 1, 2].map(() => size(chance, chance.below(2), names));
  const head = chance.pick([
    `size_t ${name} = ${start}; ${name} < ${limit}; ${name} += ${step}`,
    `size_t ${name} = ${start}; ${name} + 4 <= ${limit}; ${name} += 4`,
    `size_t ${name} = 1; ${name} < ${limit}; ${name} <<= ${chance.pick([1, 9])}`,
    `size_t ${name} = ${start}; ${name} > 0; ${name} ${chance.pick(['>>= 1', '-= 1', '-= 3', '/= 3'])}`,
    `long ${name} = (int)${start}; ${name} >= 0; ${name}--`,
    `uint ${name} = ${start}; ${name} < ${limit}; ${name} += ${step}`,
  ]);
  const more = [...names, name];
  const skip = chance.oneIn(3) ? [`if (${size(chance, 1, more)} & 1) continue;`] : [];
  const move = chance.oneIn(4) && !head.startsWith('long') ? [`${name} += ${size(chance, 1, more)};`] : [];
  const body = ['if (--rounds < 0) break;', ...chance.shuffled([...skip, ...move]), ...inner(more)];
  return [`int rounds = ${chance.between(2, 7)};`, ...braced(`for (${head})`, body)];
}

export function sizeStatement(chance, names = [], depth = 2) {
  const inner = (more) =>
    chance.repeat(1, 2, () => braced('', sizeStatement(chance, more, depth - 1))).flat();
  const [name, value] = [`s${names.length}`, size(chance, chance.between(1, 3), names)];
  const other = () => size(chance, chance.below(3), names);
  return chance.firstOf([
    [3, () => [recordLong(value)]],
    [
      1,
      () => [
        `size_t ${name} = ${value};`,
        `if (${name} < 8) ${chance.pick(['mine', 'own'])}[${name}] += input[${name} * 5];`,
      ],
    ],
    [1, () => [`global uint *end = mine + ${value} % 8;`, recordLong('mine - end'), '*end ^= trace;']],
    [depth > 0 ? 3 : 0, () => loop(chance, names, inner)],
    [
      depth > 0 ? 2 : 0,
      () => [
        `size_t ${name} = ${value};`,
        `if (${name} ${chance.pick(['<', '>', '>='])} ${other()}) ${name} = ${size(chance, 2, [...names, name])};`,
        ...inner([...names, name]),
      ],
    ],
  ]);
}
