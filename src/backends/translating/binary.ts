/**
 * Program binaries, in the format that docs/programs.md describes.
 *
 * They hold preprocessed tokens and never the intermediate form, so that every later release can open them. The
 * `Stored` types must not change: a new layout gets a new version, and the old ones stay readable.
 */

import { CLError } from '../../common/error';
import type { SourceFile } from '../../compiler/diagnostics';
import type { PreprocessedUnit, Token } from '../../compiler/token';
import { crc32, deflate, inflateToText } from '../../host/compression';

const BINARY_KINDS = ['object', 'library', 'executable'] as const;

export interface ProgramBinary {
  readonly kind: (typeof BINARY_KINDS)[number];
  readonly units: readonly PreprocessedUnit[];
}

const MAGIC = 'STRICTCL';
const VERSION = 2;
const VERSION_AT = 8;
const LENGTH_AT = 12;
const CHECKSUM_AT = 16;
const HEADER_SIZE = 20;

const TOKEN_KINDS = ['end', 'identifier', 'number', 'character', 'string', 'punctuator', 'pragma'] as const;

/** What the parser relies on, of the text of each kind. */
const SPELLINGS: Record<Token['kind'], RegExp> = {
  end: /^$/,
  identifier: /./s,
  number: /^\.?\d/,
  character: /^'.*'$/s,
  string: /^".*"$/s,
  punctuator: /^[^\w\s'"]+$/,
  pragma: /^/,
};

interface StoredOptions {
  readonly version: number;
  readonly singlePrecisionConstants: boolean;
  readonly finiteMath: boolean;
  readonly unsafeMath: boolean;
  readonly correctlyRoundedDivide: boolean;
  readonly uniformWorkGroups: boolean;
  /** Format 1 lacks it, and there it is true. */
  readonly privatePointers?: boolean;
}

/** Takes just the fields of the format, when storing and when restoring. */
const pickOptions = (from: StoredOptions): StoredOptions => ({
  version: from.version,
  singlePrecisionConstants: from.singlePrecisionConstants,
  finiteMath: from.finiteMath,
  unsafeMath: from.unsafeMath,
  correctlyRoundedDivide: from.correctlyRoundedDivide,
  uniformWorkGroups: from.uniformWorkGroups,
  privatePointers: from.privatePointers ?? false,
});

interface StoredUnit extends StoredOptions {
  readonly texts: readonly string[];
  readonly files: readonly { readonly name: string; readonly text: number; readonly lineShift: number }[];
  readonly spellings: readonly string[];
  /** Four numbers a token: its kind, spelling and file, and its offset less that of the token before. */
  readonly tokens: readonly number[];
}

/** Numbers distinct values in the order in which they are first seen. */
class Numbering<Value> extends Map<Value, number> {
  numberOf(value: Value): number {
    if (!this.has(value)) this.set(value, this.size);
    return this.get(value)!;
  }
}

function storeUnit({ tokens, options }: PreprocessedUnit): StoredUnit {
  const spellings = new Numbering<string>();
  const sources = new Numbering<SourceFile>();
  const texts = new Numbering<string>();
  const numbers: number[] = [];
  let offset = 0;
  for (const { kind, text, location } of tokens) {
    const step = location.offset - offset;
    numbers.push(TOKEN_KINDS.indexOf(kind), spellings.numberOf(text), sources.numberOf(location.file), step);
    offset = location.offset;
  }
  const files = [...sources.keys()].map(({ name, text, renumbered }) => ({
    name,
    text: texts.numberOf(text),
    lineShift: renumbered?.lineShift ?? 0,
  }));
  return {
    ...pickOptions(options),
    texts: [...texts.keys()],
    files,
    spellings: [...spellings.keys()],
    tokens: numbers,
  };
}

export function encodeBinary({ kind, units }: ProgramBinary): Uint8Array {
  const body = deflate(JSON.stringify({ kind, units: units.map(storeUnit) }));
  const bytes = Buffer.alloc(HEADER_SIZE + body.length);
  bytes.write(MAGIC);
  bytes.writeUInt32LE(VERSION, VERSION_AT);
  bytes.writeUInt32LE(body.length, LENGTH_AT);
  bytes.writeUInt32LE(crc32(body), CHECKSUM_AT);
  bytes.set(body, HEADER_SIZE);
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

function refuse(reason: string): never {
  throw new CLError('CL_INVALID_BINARY', reason);
}

function checkedBody(bytes: Buffer): Buffer {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC)
    refuse(
      `the binary does not start with "${MAGIC}", so no webgpu, cpu or null device made it; build from source`,
    );
  if (bytes.length < HEADER_SIZE) refuse(`the binary is cut short, at ${bytes.length} bytes`);
  const version = bytes.readUInt32LE(VERSION_AT);
  if (version < 1 || version > VERSION)
    refuse(
      `the binary has format ${version}, and this release reads formats up to ${VERSION}; upgrade strictcl`,
    );
  const size = HEADER_SIZE + bytes.readUInt32LE(LENGTH_AT);
  if (size !== bytes.length) refuse(`the binary has ${bytes.length} bytes, but its header says ${size}`);
  const body = bytes.subarray(HEADER_SIZE);
  if (crc32(body) !== bytes.readUInt32LE(CHECKSUM_AT)) refuse('the binary is damaged: its checksum is wrong');
  return body;
}

function expectThat(holds: boolean): asserts holds {
  if (!holds) throw new TypeError('a field is missing or out of range');
}

function restoreUnit(stored: StoredUnit): PreprocessedUnit {
  const originals = stored.texts.map((text) => ({ name: '', text }));
  const files = stored.files.map(({ name, text, lineShift }): SourceFile => {
    const original = originals[text];
    expectThat(typeof original?.text === 'string' && typeof name === 'string' && Number.isInteger(lineShift));
    return { name, text: original.text, renumbered: { original, lineShift } };
  });
  const tokens: Token[] = [];
  let offset = 0;
  for (let at = 0; at < stored.tokens.length; at += 4) {
    const kind = TOKEN_KINDS[stored.tokens[at]!];
    const text = stored.spellings[stored.tokens[at + 1]!];
    const file = files[stored.tokens[at + 2]!];
    offset += stored.tokens[at + 3]!;
    expectThat(kind !== undefined && typeof text === 'string' && file !== undefined);
    expectThat(Number.isInteger(offset) && offset >= 0 && offset <= file.text.length);
    expectThat(SPELLINGS[kind].test(text) && (kind === 'end') === (at + 4 === stored.tokens.length));
    tokens.push({ kind, text, location: { file, offset } });
  }
  const { version, ...flags } = pickOptions(stored);
  expectThat(tokens.length > 0 && Number.isInteger(version));
  expectThat(Object.values(flags).every((flag) => typeof flag === 'boolean'));
  return { tokens, options: { version, ...flags } };
}

/** Throws CL_INVALID_BINARY. */
export function decodeBinary(bytes: Uint8Array): ProgramBinary {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const body = checkedBody(whole);
  try {
    const content = inflateToText(body);
    const { kind, units }: { kind: ProgramBinary['kind']; units: StoredUnit[] } = JSON.parse(content);
    expectThat(BINARY_KINDS.includes(kind));
    const implied = whole.readUInt32LE(VERSION_AT) === 1 ? { privatePointers: true } : {};
    return { kind, units: units.map((unit) => restoreUnit({ ...unit, ...implied })) };
  } catch (error) {
    return refuse(`the binary's contents are malformed: ${(error as Error).message}`);
  }
}
