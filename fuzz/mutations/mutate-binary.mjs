// Changes to a program binary, in the format that docs/programs.md describes.
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { families, numbers, punctuation } from './vocabulary.mjs';

const [LENGTH_AT, CHECKSUM_AT, HEADER_SIZE] = [12, 16, 20];
const oddValues = [null, true, -1, 0, 1, 2, 5, 0.5, 300, 2 ** 31, 1e300, '', 'length', [], [[]], {}];

/** Most mutants get a right length and checksum, or they would all stop at the header. */
export function mutateBinary(chance, binary) {
  const bytes = Buffer.from(binary);
  const body = bytes.subarray(HEADER_SIZE);
  if (chance.oneIn(10)) return mutateBytes(chance, bytes);
  if (chance.oneIn(10)) return seal(bytes, mutateBytes(chance, body));
  return withContents(bytes, (contents) => mutateContents(chance, contents));
}

export function withContents(bytes, edit) {
  const contents = JSON.parse(inflateRawSync(bytes.subarray(HEADER_SIZE)));
  edit(contents);
  return seal(bytes, deflateRawSync(JSON.stringify(contents)));
}

function mutateBytes(chance, bytes) {
  const at = chance.below(chance.oneIn(3) ? HEADER_SIZE : bytes.length);
  if (chance.oneIn(4)) return bytes.subarray(0, at);
  bytes[at] ^= chance.between(1, 255);
  return bytes;
}

function seal(original, body) {
  const bytes = Buffer.concat([original.subarray(0, HEADER_SIZE), body]);
  bytes.writeUInt32LE(body.length, LENGTH_AT);
  bytes.writeUInt32LE(crc32(body), CHECKSUM_AT);
  return bytes;
}

function mutateContents(chance, contents) {
  const [unit] = contents.units;
  const set = (owner, value) => Object.assign(owner, { [chance.pick(Object.keys(owner))]: value });
  const token = 4 * chance.below(unit.tokens.length / 4);
  chance.firstOf([
    [4, () => set(unit.spellings, chance.pick(chance.pick([...families, numbers, punctuation, ['']])))],
    [3, () => unit.tokens.splice(token, 1, chance.below(7))],
    [2, () => unit.tokens.splice(token + 1, 1, chance.below(unit.spellings.length))],
    [1, () => unit.tokens.splice(token, chance.between(1, 8))],
    [1, () => contents.units.push(unit)],
    [1, () => contents.units.pop()],
    [2, () => set(unit, chance.pick(oddValues))],
    [2, () => set(chance.pick([contents, unit.tokens, unit.texts, unit.files[0]]), chance.pick(oddValues))],
  ]);
}
