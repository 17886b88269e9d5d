/** Writes loads, stores and atomics on the arrays that the storage plan chose. */
import { placeOf } from '../../ir/build';
import type { Atomic, Load, Store } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { expression } from './expressions';
import { noteArrival } from './fences';
import { bare, reinterpret } from './scalars';
import type { Shader } from './shader';
import { Site } from './site';
import { elementType, widthOf } from './storage';

/** Lines to run, and then the values of the statement's targets. */
export interface Written {
  readonly lines: string[];
  readonly values: string[];
}

export function writeLoad(load: Load, shader: Shader): Written {
  const { type } = load.targets[0]!;
  if (sizeOf(type) !== 4) throw notLowered('WGSL', `a load of ${type}`);
  if (load.isUniform) return writeUniformLoad(load, shader);
  const site = new Site(load, shader);
  const { width, scalar } = site.storage;
  const lanes = load.targets.length;
  let words: string[];
  if (width > 1 && widthOf(load) >= width) {
    const steps = Math.ceil(lanes / width);
    const elements = Array.from({ length: steps }, (_, step) =>
      site.named('loaded', site.element(step, steps).value()),
    );
    words = load.targets.map((_, lane) => `${elements[Math.floor(lane / width)]}.${'xyzw'[lane % width]}`);
  } else {
    words = load.targets.map((_, lane) => site.word(lane, lanes));
  }
  return { lines: site.lines, values: words.map((word) => reinterpret(type, scalar, word)) };
}

/** Of a region's first word. The pointer must be uniform too, so it passes no fence's gate. */
function writeUniformLoad({ pointer }: Load, shader: Shader): Written {
  const { storage, start } = shader.storage.placeOf(placeOf(pointer).region);
  return { lines: [], values: [`workgroupUniformLoad(&${storage.name}[${Number(start) / 4}u])`] };
}

export function writeStore(store: Store, shader: Shader): Written {
  if (sizeOf(store.values[0]!.type) < 4) return writePartOfWord(store, shader);
  const site = new Site(store, shader);
  const { width, scalar, atomic, fenced } = site.storage;
  const words = store.values.map((value) => reinterpret(scalar, value.type, expression(value, shader)));
  if (widthOf(store) < width) {
    for (const [step, word] of words.entries())
      site.lines.push(...site.guarded(4, step, () => [`${site.word(step, words.length)} = ${bare(word)};`]));
    return { lines: site.lines, values: [] };
  }
  const steps = words.length / width;
  for (let step = 0; step < steps; step++) {
    const lanes = words.slice(step * width, (step + 1) * width);
    const value = width > 1 ? `${elementType(site.storage)}(${lanes.join(', ')})` : bare(lanes[0]!);
    const lines = site.guarded(4 * width, step, () => {
      const element = site.element(step, steps);
      if (fenced) return [noteArrival(element.atomic('Exchange', value))];
      return [atomic ? `${element.atomic('Store', value)};` : element.assignment(value)];
    });
    site.lines.push(...lines);
  }
  return { lines: site.lines, values: [] };
}

/**
 * Two atomic operations change a byte or short without harm to its neighbours. The first clears only the bits that end
 * up clear, so several work-items may store the same flag at once.
 */
function writePartOfWord(store: Store, shader: Shader): Written {
  const { pointer, values } = store;
  const site = new Site(store, shader);
  const { region, bytes } = placeOf(pointer);
  const size = sizeOf(values[0]!.type);
  const { space, fenced } = site.storage;
  const lines = site.guarded(size, 0, () => {
    const address = site.named('address', expression(bytes, shader));
    const word = site.namedElement('word');
    const shift = site.named('shift', `(${address} & 3u) * 8u`);
    const bits = site.named('bits', `${expression(values[0]!, shader)} << ${shift}`);
    const atomics = [
      word.atomic('And', `~(${2 ** (8 * size) - 1}u << ${shift}) | ${bits}`),
      word.atomic('Or', bits),
    ].map((operation) => (fenced ? noteArrival(operation) : `${operation};`));
    if (!shader.variant.subgroups || region.kind !== 'argument' || space !== 'storage' || fenced)
      return atomics;

    // Neighbouring work-items mostly fill a word between them, and then a plain store is twice as fast. Each of them
    // makes it, so that none can run on and read its own byte before that is there.
    const joined = shader.names.fresh('joined');
    return [
      `let ${joined} = ${shader.helpers.call('join_word', address, bits, `${size}u`, shader.launch.lane())};`,
      `if ${joined}.x == 1u {`,
      `  ${word.atomic('Store', `${joined}.y`)};`,
      '} else {',
      ...atomics.map((line) => `  ${line}`),
      '}',
    ];
  });
  return { lines: [...site.lines, ...lines], values: [] };
}

export function writeAtomic(atomic: Atomic, shader: Shader): Written {
  const { op, operands, target } = atomic;
  const site = new Site(atomic, shader);
  const { scalar, fenced } = site.storage;
  const { type } = target;
  const [first, second] = operands.map((operand) =>
    site.named('operand', reinterpret(scalar, type, expression(operand, shader))),
  );
  const old = shader.names.fresh('old');
  const lines = site.guarded(4, 0, () => {
    const word = site.element(0, 1);
    const hasWrongSign = (op === 'min' || op === 'max') && type !== scalar;
    if (op !== 'compareExchange' && !hasWrongSign)
      return [`${old} = ${word.atomic(op[0]!.toUpperCase() + op.slice(1), first!)};`];

    // WGSL's exchange may fail for no reason, and its min and max follow the array's sign, so both of these retry.
    const chosen = `${scalar}(${op}(${type}(${old}), ${type}(${first})))`;
    return [
      ...(hasWrongSign ? [`${old} = ${word.atomic('Load')};`] : []),
      'loop {',
      `  let attempt = ${word.atomic('CompareExchangeWeak', old, hasWrongSign ? chosen : second!)};`,
      `  ${old} = attempt.old_value;`,
      `  if attempt.exchanged${hasWrongSign ? '' : ` || ${old} != ${first}`} { break; }`,
      '}',
    ];
  });
  // Out of bounds, a comparison seems to succeed, so that a loop which retries it ends.
  const declaration = `var ${old} = ${op === 'compareExchange' ? first : `${scalar}()`};`;
  return {
    lines: [...site.lines, declaration, ...lines, ...(fenced ? [noteArrival(old)] : [])],
    values: [reinterpret(type, scalar, old)],
  };
}
