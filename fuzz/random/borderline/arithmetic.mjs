// Statements at the borders of integer and float arithmetic. They use `input`, `id`, `zero`, `mine` and `own`.
import { braced, record } from '../plain/statements.mjs';

const INTEGERS = [8, 16, 32, 64].flatMap((bits, at) => {
  const name = ['char', 'short', 'int', 'long'][at];
  const half = 1n << BigInt(bits - 1);
  return [
    { name, bits, least: -half, most: half - 1n },
    { name: `u${name}`, bits, least: 0n, most: 2n * half - 1n },
  ];
});
const INT = INTEGERS.find(({ name }) => name === 'int');

export const smallValue = (chance, limit) => `(input[id + ${chance.between(3, 60)}] % ${limit}u)`;

const hex = (word) => `0x${(word >>> 0).toString(16)}u`;

/** The odd number whose product with `odd` is 1 in 32 bits. Each step doubles the bits that are right. */
function inverseOf(odd) {
  let inverse = odd;
  for (let step = 0; step < 4; step++) inverse = Math.imul(inverse, 2 - Math.imul(odd, inverse));
  return inverse;
}

/** Declares `h`, and gives an expression of it that wraps to an index below `limit`. */
function wrappingIndex(chance, limit) {
  const [odd, term, shift] = [
    chance.word() | 1,
    chance.pick([2 ** 31, -(2 ** 30), -4, chance.word()]),
    chance.between(1, 3),
  ];
  const high = hex(chance.between(1, 2 ** shift - 1) << (32 - shift));
  const [value, index] = chance.pick([
    [`${smallValue(chance, limit)} * ${hex(inverseOf(odd))}`, `h * ${hex(odd)}`],
    [`${smallValue(chance, limit)} - ${hex(term)}`, `h + ${hex(term)}`],
    [`${smallValue(chance, limit >> shift)} + ${high}`, chance.pick([`h * ${2 ** shift}`, `h << ${shift}`])],
  ]);
  return { declaration: `uint h = (${value}) ^ zero;`, index: `(${index})` };
}

export function wrappingAccess(chance, length) {
  const type = chance.pick(['uchar', 'uchar', 'ushort', 'uint', 'uint']);
  const [space, name] = chance.pick([
    ['global const', 'input'],
    ['global', 'mine'],
    ['private', 'own'],
  ]);
  const base = `((${space} ${type} *)${name})`;
  // Half of the elements are left for the lanes of a vector.
  const { declaration, index } = wrappingIndex(chance, length / 2);
  const lanes = chance.pick([2, 3, 4]);
  const access = chance.firstOf([
    [3, () => record(`${base}[${index}]`)],
    [2, () => record(`vload${lanes}(0, ${base} + ${index}).s${lanes - 1}`)],
    [2, () => name !== 'input' && `${base}[${index}] ${chance.pick(['=', '+='])} trace + id;`],
    [1, () => name !== 'input' && `vstore${lanes}((${type}${lanes})(trace), 0, ${base} + ${index});`],
  ]);
  return [declaration, access];
}

function literal({ name, least }, value) {
  const text = least < 0n ? `${value + 1n}L - 1` : `${value}UL`;
  return `(${name})(${least < 0n && value > 0n ? `${value}L` : text})`;
}

/** Adds large constants to a value near an end of its type. A signed sum never overflows on the way. */
export function sumNearEnd(chance) {
  const type = chance.oneIn(2) ? INT : chance.pick(INTEGERS);
  const { name, least, most } = type;
  const start = chance.pick([least, least, most - 3n, most / 2n]);
  let [low, sum] = [start, 'x'];
  for (let terms = chance.pick([1, 2, 2, 2, 3]); terms > 0; ) {
    const term = chance.pick([most, most, most - 1n, most - 5n, least, least + 1n, most / 2n + 1n, 2n]);
    const sign = chance.pick(['+', '+', '+', '-']);
    const next = sign === '+' ? low + term : low - term;
    if (least < 0n && (next < least || next + 3n > most)) continue;
    [low, sum] = [next, `${sum} ${sign} ${literal(type, term)}`];
    terms--;
  }
  const test = chance.pick(['y < x', 'y <= x', 'y > x', 'y >= x']);
  const use = chance.pick([
    [`if (${test}) ${record(7)} else ${record(9)}`],
    braced(`for (int round = 0; ${test}; round++)`, [record('round + 1'), 'if (round == 2) break;']),
  ]);
  return [
    `${name} x = ${literal(type, start)} + (${name})${smallValue(chance, 4)};`,
    `${name} y = ${sum};`,
    ...use,
    record('y'),
  ];
}

const NEAR_ZERO = [-0, 0, -0.5, 0.5, -0.25, -0.999, -1e-30, 1e-30, -1, -1.5, 1.5];
const bitsOf = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

/** To an integer and back, where a zero must lose its sign. */
export function conversionAroundZero(chance) {
  const value = chance.pick(NEAR_ZERO);
  const { name, least } = chance.oneIn(2) ? INT : chance.pick(INTEGERS);
  const rounding = chance.pick(['', '_rte', '_rtz', '_rtp', '_rtn']);
  const integer = chance.firstOf([
    [2, () => (least < 0n || value > -1) && `(${name})x`],
    [1, () => least < 0n && `convert_${name}${rounding}(x)`],
    [1, () => `convert_${name}_sat${rounding}(x)`],
  ]);
  const back = chance.pick([
    `(float)${integer}`,
    `convert_float(${integer})`,
    `-(float)${integer}`,
    `${integer} * 2.0f`,
  ]);
  return [`float x = as_float(${hex(bitsOf(value))} ^ zero);`, record(`as_uint(${back}) >> 16`)];
}
