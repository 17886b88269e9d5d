/** Checks the JSON values of a profile. Each `path` says where in the file the value stands. */
import { nearest } from '../../common/nearest';
import { CL } from '../../spec/constants';
import type { InfoValues, NameVersion, QueryRow, QueryValues } from '../../spec/info-types';

export class ProfileError extends Error {
  constructor(path: string, problem: string) {
    super(`${path} ${problem}`);
  }
}

function mismatch(json: unknown, path: string, expected: string): ProfileError {
  const found = json === undefined ? 'missing' : JSON.stringify(json).slice(0, 60);
  return new ProfileError(path, `must be ${expected}, and is ${found}`);
}

export function asRecord(json: unknown, path: string, keys?: readonly string[]): Record<string, unknown> {
  if (typeof json !== 'object' || json === null || Array.isArray(json))
    throw mismatch(json, path, 'an object');
  const unknown = keys && Object.keys(json).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    throw new ProfileError(path, `has the key ${JSON.stringify(unknown)}; it may have ${keys!.join(', ')}`);
  }
  return json as Record<string, unknown>;
}

export function asList<Item>(
  json: unknown,
  path: string,
  parse: (item: unknown, path: string) => Item,
): Item[] {
  if (!Array.isArray(json)) throw mismatch(json, path, 'an array');
  return json.map((item, index) => parse(item, `${path}[${index}]`));
}

export function asString(json: unknown, path: string): string {
  if (typeof json !== 'string') throw mismatch(json, path, 'a string');
  return json;
}

const withoutPrefix = (name: string): string => name.replace(/^CL_/, '');

export function asNumber(json: unknown, path: string): number {
  const isName = typeof json === 'string' && Object.hasOwn(CL, withoutPrefix(json));
  const value = isName ? CL[withoutPrefix(json) as keyof typeof CL] : json;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= 2 ** 64) return value;
  throw mismatch(json, path, 'a whole number from 0, or the name of a constant');
}

function asUint(json: unknown, path: string): number {
  const value = asNumber(json, path);
  if (value >= 2 ** 32) throw mismatch(json, path, 'below 2^32');
  return value;
}

function asBool(json: unknown, path: string): boolean {
  if (typeof json !== 'boolean' && json !== 0 && json !== 1) throw mismatch(json, path, 'true or false');
  return Boolean(json);
}

function asBitfield(json: unknown, path: string): number {
  if (!Array.isArray(json)) return asNumber(json, path);
  return Number(asList(json, path, asNumber).reduce((bits, bit) => bits | BigInt(bit), 0n));
}

function asNameVersion(json: unknown, path: string): NameVersion {
  const record = asRecord(json, path, ['name', 'version']);
  const name = asString(record.name, `${path}.name`);
  if (Buffer.byteLength(name) >= CL.NAME_VERSION_MAX_NAME_SIZE) {
    throw mismatch(name, `${path}.name`, `shorter than ${CL.NAME_VERSION_MAX_NAME_SIZE} bytes`);
  }
  return { name, version: asUint(record.version, `${path}.version`) };
}

const parsers: { [Type in keyof InfoValues]: (json: unknown, path: string) => InfoValues[Type] } = {
  bool: asBool,
  uint: asUint,
  size: asNumber,
  ulong: asNumber,
  bitfield: asBitfield,
  string: asString,
  'size[]': (json, path) => asList(json, path, asNumber),
  'intptr[]': (json, path) => asList(json, path, asNumber),
  'nameVersion[]': (json, path) => asList(json, path, asNameVersion),
};

export function asInfo<Table extends Record<string, QueryRow>>(
  json: unknown,
  path: string,
  queries: Table,
): Partial<QueryValues<Table>> {
  const entries = Object.entries(asRecord(json, path)).map(([key, value]) => {
    const name = withoutPrefix(key).replace('QUEUE_ON_HOST_PROPERTIES', 'QUEUE_PROPERTIES');
    if (!Object.hasOwn(queries, name)) {
      const hint = `The nearest is ${nearest(name, Object.keys(queries))}.`;
      throw new ProfileError(
        path,
        `has the key ${JSON.stringify(key)}, which is no query that it can set. ${hint}`,
      );
    }
    return [name, parsers[queries[name]!.type](value, `${path}.${key}`)];
  });
  return Object.fromEntries(entries);
}
