/** Turns what `strictcl/c` gives into C's words and bytes. */
import { type Parameter, structs } from '../../../frontend/prototypes';
import { type Handle, objectOfHandle } from '../../../objects/handle';
import type { Info, InfoReceiver } from '../../../objects/info/table';
import { ForeignPointer } from '../../../objects/queue/foreign-memory';
import { bytesOf } from '../../c/info';
import { functionNames, Header, itemSize } from '../protocol';
import { type Lane, type Word, writeWord } from './channel';
import type { Client } from './client';
import type { Handles } from './handles';

/** Writes what an out-parameter has received to the address that the program gave. */
export type Encoder = (lane: Lane, address: number, received: never) => void;

export class ResultEncoders {
  constructor(
    private readonly client: Client,
    private readonly handles: Handles,
  ) {}

  wordOf(value: unknown): Word {
    if (typeof value === 'number' || typeof value === 'bigint') return value;
    if (value === null || value === undefined) return 0;
    if (objectOfHandle(value)) return this.handles.addressOf(value as Handle);
    if (ForeignPointer.is(value)) return value.address;
    return this.stubOf((value as { name: string }).name);
  }

  /** Null for a parameter through which no result comes. */
  of(parameter: Parameter): Encoder | null {
    const { name, kind, type, out } = parameter;
    if (!out || name === 'ptr') return null;
    if (name === 'param_value')
      return (lane, address, { info }: InfoReceiver) => info && this.storeInfo(lane, address, info);
    if (kind !== 'struct')
      return (lane, address, items: ArrayLike<unknown>) =>
        lane.poke(address, this.pack(items, itemSize(parameter)));
    // The only struct that comes out has fields of one size.
    const fields = structs[type as keyof typeof structs];
    return (lane, address, items: Record<string, number>[]) => {
      const values = items.flatMap((item) => fields.map((field) => item[field.name]));
      lane.poke(address, this.pack(values, itemSize(fields[0]!)));
    };
  }

  private stubOf(name: string): Word {
    const table = this.client.channel.headerAddress(Header.Stubs);
    return this.client.read(table + 8 * functionNames.indexOf(name), 8, name).readBigUInt64LE();
  }

  private storeInfo(lane: Lane, address: number, info: Info): void {
    const { type, value } = info;
    if (type !== 'binaries') {
      lane.poke(address, bytesOf(info) ?? this.pack(Array.isArray(value) ? value : [value], 8));
      return;
    }
    // The program brings the memory for each binary, and NULL skips one.
    const binaries = value as readonly Uint8Array[];
    const targets = this.client.read(address, 8 * binaries.length, 'param_value');
    for (const [at, binary] of binaries.entries()) {
      const target = Number(targets.readBigUInt64LE(8 * at));
      if (target !== 0) lane.poke(target, binary);
    }
  }

  pack(items: ArrayLike<unknown>, size: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(items.length * size);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < items.length; at++) {
      const word = this.wordOf(items[at]);
      if (size === 8) writeWord(view, 8 * at, word);
      else view.setUint32(4 * at, Number(word), true);
    }
    return bytes;
  }
}
