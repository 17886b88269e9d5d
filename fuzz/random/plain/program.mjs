// A program that strains the optimiser: short loops, known values, and neighbouring work-items that share words of memory.
import { braced, record, Statements } from './statements.mjs';

const VARIABLES = ['a', 'b', 'c', 'd'];
const SCALARS = ['uchar', 'uchar', 'char', 'ushort', 'short', 'uint', 'uint', 'int', 'ulong'];
const RANGES = [
  { global: [64], local: [32] },
  { global: [24], local: [6] },
  { global: [21], local: [7] },
  { global: [37], local: null },
  { global: [16, 4], local: [8, 2] },
  { global: [6, 6], local: [3, 2] },
  { global: [2, 3, 4], local: [2, 1, 4] },
];

const volumeOf = (sizes) => sizes.reduce((product, size) => product * size);
const linear = (id, size) => `${id}(0) + ${size}(0) * (${id}(1) + ${size}(1) * ${id}(2))`;

/** How the elements of a buffer are shared out among `itemCount` work-items. */
function randomLayout(chance, itemCount) {
  const length = chance.between(1, 4);
  const shift = chance.pick(['', '', ' + 1', ' + 2', ' + input[0] % 4']);
  const item = chance.oneIn(6) ? `(${itemCount - 1} - id)` : 'id';
  const position = chance.pick([
    (index) => `${item} * ${length} + ${index}${shift}`,
    (index) => `${index} * ${itemCount} + ${item}${shift}`,
  ]);
  const scalar = chance.pick(SCALARS);
  const lanes = chance.pick(scalar === 'ulong' ? [1, 1, 2] : [1, 1, 1, 2, 3, 4]);
  // A 3-vector has padding, whose bytes are undefined.
  return { length, position, scalar, lanes, isPacked: lanes === 3 || (lanes > 1 && chance.oneIn(3)) };
}

const elementOf = ({ scalar, lanes, isPacked }) => (lanes === 1 || isPacked ? scalar : scalar + lanes);

function memoryOf(chance, name, { length, position, scalar, lanes, isPacked }) {
  const lane = () => (lanes === 1 ? '' : `.s${chance.below(lanes)}`);
  const element = (index) => `${name}[${position(index)}]`;
  const spread = (value) =>
    `(${scalar}${lanes})(${Array.from({ length: lanes }, (_, at) => `(${scalar})(${value} + ${at})`).join(', ')})`;
  return {
    length,
    load: (index) =>
      `(uint)${isPacked ? `vload${lanes}(${position(index)}, ${name})` : element(index)}${lane()}`,
    store(index, value) {
      if (isPacked) return `vstore${lanes}(${spread(value)}, ${position(index)}, ${name});`;
      if (lanes > 1 && chance.oneIn(2)) return `${element(index)} = ${spread(value)};`;
      return `${element(index)}${lane()} ${chance.pick(['=', '=', '^='])} ${value};`;
    },
  };
}

function privateArray(chance) {
  const layout = {
    length: chance.between(2, 5),
    position: (index) => index,
    scalar: chance.pick(SCALARS),
    lanes: 1,
  };
  const entries = chance.repeat(1, layout.length, () => chance.below(9));
  return {
    declaration: `${layout.scalar} own[${layout.length}] = { ${entries.join(', ')} };`,
    memory: memoryOf(chance, 'own', layout),
  };
}

function declareVariables(chance, inputs) {
  const values = VARIABLES.map(
    (name) => `${name} = ${chance.oneIn(4) ? chance.pick(inputs) : chance.below(5)}`,
  );
  return `uint trace = 0, ${values.join(', ')};`;
}

function makeHelper(chance, name, helpers) {
  const inputs = ['x', 'y'];
  const own = privateArray(chance);
  const result = { length: 1, load: () => '*out', store: (_, value) => `*out = ${value};` };
  const leave = () => `return trace + ${statements.value()};`;
  const statements = new Statements(chance, {
    variables: VARIABLES,
    inputs,
    memories: [own.memory, result],
    helpers,
    leave,
  });
  return braced(`uint ${name}(uint x, uint y, uint *out)`, [
    declareVariables(chance, inputs),
    own.declaration,
    ...statements.block(chance.between(1, 3), { depth: chance.below(3) }),
    leave(),
  ]);
}

/** A tree of sums in local memory, whose root every work-item records. */
function reduction(chance, statements, groupSize) {
  const barrier = 'barrier(CLK_LOCAL_MEM_FENCE);';
  const size = chance.pick([groupSize, 'get_local_size(0) * get_local_size(1) * get_local_size(2)']);
  return [
    `local ${chance.pick(['uchar', 'ushort', 'uint', 'ulong'])} sums[${groupSize}];`,
    `uint item = ${linear('get_local_id', 'get_local_size')};`,
    `sums[item] = ${statements.value()};`,
    barrier,
    ...braced(`for (uint gap = 1; gap < ${size}; gap *= 2)`, [
      `if (item % (2 * gap) == 0 && item + gap < ${groupSize}) sums[item] += sums[item + gap];`,
      barrier,
    ]),
    record('sums[0]'),
  ];
}

function makeKernel(chance, name, helpers, { global, local, isAliased }) {
  const itemCount = volumeOf(global);
  const firstLayout = randomLayout(chance, itemCount);
  const layouts = [firstLayout, isAliased ? firstLayout : randomLayout(chance, itemCount)];
  const [first, second] = ['first', 'second'].map((buffer, at) => memoryOf(chance, buffer, layouts[at]));
  const own = privateArray(chance);
  const source = { length: 16, load: (index) => `input[id + ${index}]` };
  const inputs = ['input[id]', 'input[id + 64]', 'input[1]', '(uint)id', '(uint)get_local_size(0)'].slice(
    0,
    local ? 5 : 4,
  );
  const hasBarrier = local && chance.oneIn(4);
  const publish = 'traces[id] = trace;';
  const statements = new Statements(chance, {
    variables: VARIABLES,
    inputs,
    // Most kernels store their result once, at the end.
    memories: [own.memory, source, first, ...(chance.oneIn(2) ? [second] : [])],
    helpers,
    leave: hasBarrier ? null : () => `${publish} return;`,
  });
  const [firstType, secondType] = layouts.map(elementOf);
  const head = `kernel void ${name}(global const uint *input, global ulong *traces, global ${firstType} *first, global ${secondType} *second)`;
  return braced(head, [
    `${chance.pick(['int', 'uint', 'size_t'])} id = ${global.length === 1 ? 'get_global_id(0)' : linear('get_global_id', 'get_global_size')};`,
    ...(!hasBarrier && chance.oneIn(2) ? [`if (id >= ${itemCount} - input[2] % 8) return;`] : []),
    declareVariables(chance, inputs),
    own.declaration,
    ...statements.block(chance.between(1, 4)),
    ...(hasBarrier ? reduction(chance, statements, volumeOf(local)) : []),
    ...statements.block(chance.between(1, 3)),
    ...VARIABLES.map(record),
    second.store('0', 'trace'),
    publish,
  ]);
}

export function plainProgram(chance, seed) {
  const launch = { ...chance.pick(RANGES), isAliased: chance.oneIn(5) };
  const kernel = `random${seed}`;
  const helpers = chance.repeat(0, 2, (at) => `helper${seed}_${at}`);
  const lines = [
    ...helpers.flatMap((name, at) => makeHelper(chance, name, helpers.slice(0, at))),
    ...makeKernel(chance, kernel, helpers, launch),
  ];
  return { kernel, source: `${lines.join('\n')}\n`, ...launch };
}
