export type ApiVersion = '1.0' | '1.1' | '1.2' | '2.0' | '2.1' | '2.2' | '3.0';

/** What a handle, a pointer or a `size_t` counts as on the host, whatever the device. */
export const POINTER_SIZE = 8;

export interface NameVersion {
  readonly name: string;
  readonly version: number;
}

/** The C type of an info value, and how it is held. `size`, `ulong`, `bitfield` and `intptr` take 8 bytes. */
export interface InfoValues {
  bool: boolean;
  uint: number;
  size: number;
  ulong: number;
  bitfield: number;
  string: string;
  'size[]': readonly number[];
  'intptr[]': readonly number[];
  'nameVersion[]': readonly NameVersion[];
}

export interface QueryRow {
  readonly type: keyof InfoValues;
  readonly since: ApiVersion;
}

export type QueryValues<Table extends Record<string, QueryRow>> = {
  readonly [Name in keyof Table]: InfoValues[Table[Name]['type']];
};
