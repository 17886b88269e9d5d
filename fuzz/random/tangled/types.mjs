// The types of a random program. Each is one object, so that `===` compares them.

export const scalars = ['char', 'short', 'int', 'long'].flatMap((name, at) => [
  { kind: 'scalar', name, bits: 8 << at, signed: true },
  { kind: 'scalar', name: `u${name}`, bits: 8 << at, signed: false },
]);

export const scalarOf = (bits, signed) =>
  scalars.find((type) => type.bits === bits && type.signed === signed);
export const [uchar, uint, ulong] = [8, 32, 64].map((bits) => scalarOf(bits, false));
export const int = scalarOf(32, true);

export const vectors = scalars.flatMap((element) =>
  [2, 3, 4, 8, 16].map((lanes) => ({ kind: 'vector', name: `${element.name}${lanes}`, element, lanes })),
);

/** With one lane, the scalar itself. */
export const vectorOf = (element, lanes) =>
  lanes === 1 ? element : vectors.find((type) => type.element === element && type.lanes === lanes);
export const arrayOf = (element, length) => ({ kind: 'array', element, length });

export const randomVector = (chance) =>
  vectorOf(chance.pick(scalars), chance.pick([2, 2, 3, 3, 4, 4, 4, 8, 16]));

export function randomType(chance, records, depth = 2) {
  return chance.firstOf([
    [6, () => chance.pick(scalars)],
    [2, () => vectorOf(chance.pick(scalars), chance.between(2, 4))],
    [2, () => records.length > 0 && chance.pick(records)],
    [2, () => depth > 0 && arrayOf(randomType(chance, records.slice(0, 1), depth - 1), chance.between(1, 3))],
  ]);
}

export function randomStruct(chance, name, records) {
  const fields = chance.repeat(1, 4, (at) => ({ name: `f${at}`, type: randomType(chance, records, 1) }));
  return {
    kind: 'struct',
    name,
    fields,
    isPacked: fields.every(({ type }) => type.kind === 'scalar') && chance.oneIn(2),
  };
}

/** Every member covers all 8 bytes, so that reading any of them is defined. */
export function randomUnion(chance, name) {
  const fields = chance.repeat(2, 3, (at) => {
    const element = chance.pick(scalars);
    const shape = chance.oneIn(3) ? vectorOf : arrayOf;
    return { name: `f${at}`, type: shape(element, 64 / element.bits) };
  });
  return { kind: 'union', name, fields };
}

export function declare(type, name) {
  return type.kind === 'array' ? declare(type.element, `${name}[${type.length}]`) : `${type.name} ${name}`;
}

export function define({ kind, name, fields, isPacked }) {
  const members = fields.map((field) => `${declare(field.type, field.name)};`).join(' ');
  return `typedef ${kind} ${isPacked ? '__attribute__((packed)) ' : ''}{ ${members} } ${name};`;
}

/** The text of every scalar in an object. */
export function leavesOf(type, text) {
  const count = (length, leaf) => Array.from({ length }, (_, at) => leaf(at)).flat();
  if (type.kind === 'scalar') return [text];
  if (type.kind === 'vector') return count(type.lanes, (at) => `${text}.s${at.toString(16)}`);
  if (type.kind === 'array') return count(type.length, (at) => leavesOf(type.element, `${text}[${at}]`));
  const fields = type.kind === 'union' ? type.fields.slice(0, 1) : type.fields;
  return fields.flatMap((field) => leavesOf(field.type, `${text}.${field.name}`));
}
