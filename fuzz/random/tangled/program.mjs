// A program that strains the language: jumps, every integer width, vectors, structs, unions and pointers.
import { Expressions } from './expressions.mjs';
import { record, Statements } from './statements.mjs';
import {
  arrayOf,
  declare,
  define,
  leavesOf,
  randomStruct,
  randomType,
  randomUnion,
  randomVector,
  scalars,
  uchar,
  uint,
} from './types.mjs';

const GROUP_SIZE = 8;
const ITEM_COUNT = 2 * GROUP_SIZE;
/** The elements of each of the two scratch buffers that one work-item owns. Odd, so that neighbours share words. */
const SLICE_LENGTH = 5;

const indented = (lines) => lines.map((line) => `  ${line}`);

/** A function's variables. All are declared and initialised at its top, where no jump can pass them. */
class Scope {
  lines = [];
  pointers = [];
  #owned = [];

  constructor(chance, shared, objects, leave) {
    this.chance = chance;
    this.records = shared.records;
    this.expressions = new Expressions(chance, [...shared.constants, ...objects]);
    const { pointers } = this;
    this.statements = new Statements(chance, this.expressions, {
      pointers,
      helpers: [...shared.helpers],
      leave,
    });
  }

  addVariable(type) {
    const text = `v${this.#owned.length}`;
    this.lines.push(`${declare(type, text)} = ${this.expressions.initialiser(type, 1)};`);
    // Pointers are only taken to some, so that the others stay out of memory.
    const variable = {
      text,
      type,
      space: 'private',
      isPointable: type.kind !== 'scalar' || this.chance.oneIn(2),
    };
    this.#owned.push(variable);
    this.expressions.objects.push(variable);
    return variable;
  }

  addVariables(lowest, highest) {
    const { chance } = this;
    chance.repeat(lowest, highest, () => this.addVariable(randomType(chance, this.records)));
    if (chance.oneIn(2)) this.addVariable(randomVector(chance));
    if (!chance.oneIn(3)) return;
    const words = this.addVariable(arrayOf(uint, 2));
    this.expressions.objects.push({
      text: `((uchar *)${words.text})`,
      type: arrayOf(uchar, 8),
      space: 'private',
    });
  }

  /** Some pointers are plain variables, and some lie in an array or a struct. */
  addPointer() {
    const { chance, expressions, statements } = this;
    const target = expressions.place(
      (part) => part.isPointable && !part.isReadOnly && part.type.kind !== 'array',
      0,
    );
    if (!target) return;
    const { type, space } = target;
    const address = () => statements.addressOf(type, space) ?? `&${target.text}`;
    const [pointee, variable] = [`${space} ${type.name}`, `p${this.pointers.length}`];
    const [line, name] = chance.firstOf([
      [3, () => [`${pointee} *${variable} = ${address()};`, variable]],
      [1, () => [`${pointee} *${variable}[2] = { ${address()}, ${address()} };`, `${variable}[fuel & 1]`]],
      [
        1,
        () => [`struct { char tag; ${pointee} *to; } ${variable} = { 1, ${address()} };`, `${variable}.to`],
      ],
    ]);
    this.lines.push(line);
    this.pointers.push({ name, type, space });
    expressions.objects.push({ text: `(*${name})`, type, space, isPointable: true });
  }

  /** Folds all the variables into `trace`. */
  summary() {
    return this.#owned.flatMap(({ type, text }) => leavesOf(type, text)).map(record);
  }
}

function makeHelper(chance, shared, name) {
  const valueType = () =>
    chance.pick([chance.pick(scalars), chance.pick(scalars), randomVector(chance), ...shared.records]);
  const result = valueType();
  const parameters = chance.repeat(1, 4, () =>
    chance.firstOf([
      [4, () => ({ type: valueType() })],
      [2, () => ({ type: chance.pick([uint, ...shared.records]), space: 'private' })],
      [1, () => ({ type: shared.scratchType, space: 'global' })],
    ]),
  );
  const objects = parameters.map(({ type, space }, at) => ({
    text: space ? `(*a${at})` : `a${at}`,
    type,
    space: space ?? 'private',
    isPointable: Boolean(space) || chance.oneIn(3),
  }));
  const leave = () => `{ *callers = trace; return ${scope.expressions.of(result, 2)}; }`;
  const scope = new Scope(chance, shared, objects, leave);
  scope.addVariables(1, 2);
  chance.repeat(0, 1, () => scope.addPointer());
  const list = parameters.map(({ type, space }, at) =>
    space ? `${space} ${type.name} *a${at}` : `${type.name} a${at}`,
  );
  const body = [
    ...scope.lines,
    ...scope.statements.region(chance.between(2, 3)),
    ...scope.summary(),
    leave(),
  ];
  shared.helpers.push({ name, result, parameters });
  return [
    `${chance.pick(['', 'static ', 'static inline '])}${result.name} ${name}(${['ulong *callers', ...list].join(', ')}) {`,
    ...indented(['ulong trace = *callers;', 'int fuel = 6;', ...body]),
    '}',
  ];
}

/** Each work-item publishes a value, and then reads those of others. */
function exchange(chance, { expressions }) {
  const neighbour = () => `board[(item + ${expressions.index(GROUP_SIZE, 0)}) % ${GROUP_SIZE}]`;
  const lines = [
    `board[item] = trace ^ ${expressions.anyScalar(1)};`,
    'barrier(CLK_LOCAL_MEM_FENCE);',
    record(`${neighbour()} ^ ${neighbour()}`),
    'barrier(CLK_LOCAL_MEM_FENCE);',
  ];
  if (chance.oneIn(2)) return lines;
  return ['for (uint round = 0; round <= input[get_group_id(0)] % 3; round++) {', ...indented(lines), '}'];
}

function makeKernel(chance, shared, name) {
  const { scratchType, records } = shared;
  const slice = (text, space) => ({
    text,
    type: arrayOf(scratchType, SLICE_LENGTH),
    space,
    isPointable: true,
  });
  const seeds = { text: 'seeds', type: arrayOf(uint, SLICE_LENGTH), space: 'global', isReadOnly: true };
  const scope = new Scope(chance, shared, [seeds, seeds, slice('mine', 'global'), slice('other', 'global')]);
  const hasLocal = chance.oneIn(2);
  if (hasLocal) scope.expressions.objects.push(slice('near', 'local'));
  scope.addVariable(uint).isPointable = true;
  for (const type of records) scope.addVariable(type);
  scope.addVariables(2, 4);
  chance.repeat(0, 3, () => scope.addPointer());
  const region = () => scope.statements.region(chance.between(3, 5));
  const scratch = `global ${scratchType.name} *`;
  const localSetup = [
    `local ${chance.pick(scalars).name} board[${GROUP_SIZE}];`,
    `local ${scratchType.name} slices[${GROUP_SIZE}][${SLICE_LENGTH}];`,
    `local ${scratchType.name} *near = slices[item];`,
    `for (int at = 0; at < ${SLICE_LENGTH}; at++) near[at] = seeds[at];`,
  ];
  const body = [
    'uint item = get_local_id(0);',
    `uint start = get_global_id(0) * ${SLICE_LENGTH};`,
    'global const uint *seeds = input + start;',
    `${scratch}mine = first + start, *other = second + start;`,
    ...(hasLocal ? localSetup : []),
    'ulong trace = 0;',
    'int fuel = 16;',
    ...scope.lines,
    ...region(),
    ...(hasLocal ? exchange(chance, scope) : []),
    ...region(),
    ...(hasLocal ? leavesOf(arrayOf(scratchType, SLICE_LENGTH), 'near').map(record) : []),
    ...scope.summary(),
    'traces[get_global_id(0)] = trace;',
  ];
  const parameters = `global const uint *input, global ulong *traces, ${scratch}first, ${scratch}second`;
  return [`kernel void ${name}(${parameters}) {`, ...indented(body), '}'];
}

export function tangledProgram(chance, seed) {
  const shared = { records: [], constants: [], helpers: [], scratchType: chance.pick(scalars) };
  chance.repeat(0, 3, (at) => {
    const name = `Record${seed}_${at}`;
    shared.records.push(
      chance.oneIn(4) ? randomUnion(chance, name) : randomStruct(chance, name, shared.records.slice(-1)),
    );
  });
  const table = {
    text: `table${seed}`,
    type: arrayOf(chance.pick(scalars), 4),
    space: 'constant',
    isReadOnly: true,
  };
  const entries = chance.repeat(2, 4, () => new Expressions(chance, []).literal(table.type.element));
  shared.constants.push(table);
  const kernel = `random${seed}`;
  const lines = [
    ...shared.records.map(define),
    `constant ${declare(table.type, table.text)} = { ${entries.join(', ')} };`,
    ...chance.repeat(0, 2, (at) => makeHelper(chance, shared, `helper${seed}_${at}`)).flat(),
    ...makeKernel(chance, shared, kernel),
  ];
  return { kernel, source: `${lines.join('\n')}\n`, global: [ITEM_COUNT], local: [GROUP_SIZE] };
}
