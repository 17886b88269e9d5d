/** Derives the types of a drop-in API from those of the entry points, as `dropInCalls` derives the functions. */

import type { EventHandle, Handle } from '../../objects/handle';
import type { Info, RowValues } from '../../objects/info/table';
import type { CLObject } from '../../objects/object';
import type { ExtensionLookups } from '../extension-functions';
import type { bindingConstants } from './constants';

/** The types on which the dialects differ. */
export interface DialectTypes {
  status: 0 | undefined;
  ulong: unknown;
  imageFormat: unknown;
}

type HandleOf<Value> = Value extends CLObject ? Value['handle'] : Value;
type Read<Row> = Row extends { read(subject: never): infer Value } ? Value : never;

type Encoded<Row, Types extends DialectTypes> = Row extends { type: infer Type extends keyof RowValues }
  ? (Omit<RowValues, keyof Overrides<Row, Types>> & Overrides<Row, Types>)[Type]
  : never;

export interface Overrides<Row, Types extends DialectTypes> {
  ulong: Types['ulong'];
  imageFormat: Types['imageFormat'];
  handle: HandleOf<Read<Row>>;
  'handle[]': Read<Row> extends readonly (infer Item)[] ? HandleOf<Item>[] : never;
  'size[]': number[];
  'intptr[]': number[];
  properties: (number | Handle<'platform'>)[];
  pointer: ArrayBufferLike | Uint8Array | null;
  bytes: Buffer;
  binaries: (ArrayBuffer & { readonly buffer: Buffer })[];
}

type Constants = typeof bindingConstants;

type RowFor<Table, Param> = {
  [Name in keyof Table & keyof Constants]: Constants[Name] extends Param ? Table[Name] : never;
}[keyof Table & keyof Constants];

/** A query outside the table is a vendor's, and gives raw bytes. */
type Answer<Table, Param, Types extends DialectTypes> = [RowFor<Table, Param>] extends [never]
  ? Buffer
  : Encoded<RowFor<Table, Param>, Types>;

type Result<Value, Types extends DialectTypes> =
  Value extends Promise<infer Later>
    ? Promise<Result<Later, Types>>
    : undefined extends Value
      ? Types['status']
      : Value;

type LastIndex<Args extends unknown[]> =
  Required<Args> extends [...infer Head, unknown] ? Head['length'] : never;

/** An event if the last argument is true, and a status if that is false or left out. */
type Enqueue<Args extends unknown[], Status> = <const Given extends Args>(
  ...args: Given
) => `${LastIndex<Args>}` extends infer Flag extends keyof Given
  ? Given[Flag] extends true | 1
    ? EventHandle
    : Given[Flag] extends false | 0 | undefined
      ? Status
      : EventHandle | Status
  : Status;

type Call<Implementation, Types extends DialectTypes> = Implementation extends (
  ...args: infer Args
) => infer Value
  ? [Value] extends [Info<infer Table>]
    ? Args extends [...infer Subject, number]
      ? <Param extends number>(...args: [...Subject, param: Param]) => Answer<Table, Param, Types>
      : Args extends [infer Kernel, infer Device, number, ...infer Input]
        ? <Param extends number>(
            kernel: Kernel,
            device: Device,
            param: Param,
            ...input: Input
          ) => Answer<Table, Param, Types>
        : never
    : EventHandle | undefined extends Value
      ? Enqueue<Args, Types['status']>
      : (...args: Args) => Result<Value, Types>
  : never;

export type DropInCalls<Implementations, Types extends DialectTypes> = {
  [Name in keyof Implementations]: Call<Implementations[Name], Types>;
};

/** Adds the two calls that look the others up by their names in C. */
export type WithLookups<Calls> = Calls &
  ExtensionLookups<{ [Name in keyof Calls & string as `cl${Capitalize<Name>}`]: Calls[Name] }>;
