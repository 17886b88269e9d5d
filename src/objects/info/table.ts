import type { ImageFormat } from '../../backends/backend';
import { CLError } from '../../common/error';
import { describeConstant } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import type { ApiVersion, InfoValues } from '../../spec/info-types';
import { CLObject } from '../object';
import type { HostMemory } from '../queue/foreign-memory';

/** The C types of info values, and how a row holds each. In an `Info`, handles stand for the objects. */
export interface RowValues extends Omit<InfoValues, 'ulong'> {
  int: number;
  ulong: number | bigint;
  handle: CLObject | null;
  'handle[]': readonly CLObject[];
  /** Eight bytes an item, with the closing 0. Empty if the user gave none. */
  properties: readonly (number | CLObject)[];
  imageFormat: ImageFormat;
  /** A `void *` into host memory. */
  pointer: HostMemory | null;
  /** Raw bytes: an IL, or the answer to a vendor's query. */
  bytes: Uint8Array;
  /** One for each device. C passes an array of pointers to fill. */
  binaries: readonly Uint8Array[];
}

export type InfoType = keyof RowValues;

/** `read` may throw, for a query that does not apply to its subject. */
export type InfoRow<Subject> = {
  [Type in InfoType]: {
    readonly type: Type;
    readonly since: ApiVersion;
    readonly read: (subject: Subject) => RowValues[Type];
  };
}[InfoType];

/** Write one as `{ ... } as const satisfies InfoTable<Subject>`, so that result types follow from its rows. */
export type InfoTable<Subject> = { readonly [Name in keyof typeof CL]?: InfoRow<Subject> };

/** The answer to a query, which each public API encodes in its own way. */
export class Info<Table = unknown> {
  /** Exists only for the type checker, which derives the type of a result from it. */
  declare readonly table: Table;

  constructor(
    readonly type: InfoType,
    readonly value: unknown,
  ) {}
}

/** Stands for `param_value`, for a caller that encodes the answer itself. */
export class InfoReceiver {
  info: Info | null = null;
}

const namesByTable = new Map<object, Map<number, keyof typeof CL>>();

function nameOf(table: object, param: number): keyof typeof CL | undefined {
  let names = namesByTable.get(table);
  if (!names) {
    names = new Map((Object.keys(table) as (keyof typeof CL)[]).map((name) => [CL[name], name]));
    namesByTable.set(table, names);
  }
  return names.get(param);
}

/** @param askVendor Answers what the table does not know. */
export function queryInfo<Subject, Table extends InfoTable<Subject>>(
  table: Table,
  subject: Subject,
  param: number,
  version: ApiVersion,
  askVendor?: (param: number) => Uint8Array | undefined,
): Info<Table> {
  const name = nameOf(table, param);
  if (!name) {
    const bytes = askVendor?.(param);
    if (bytes) return new Info('bytes', bytes);
    throw new CLError('CL_INVALID_VALUE', `param ${describeConstant(param)} is not a query of this function`);
  }
  const row: InfoRow<Subject> = table[name]!;
  if (row.since > version) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `CL_${name} needs OpenCL ${row.since}, but this is OpenCL ${version}`,
    );
  }
  return new Info(row.type, forUser(row.read(subject)));
}

function forUser(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(forUser);
  if (value instanceof CLObject) return value.expose();
  return typeof value === 'object' && value?.constructor === Object ? { ...value } : value;
}
