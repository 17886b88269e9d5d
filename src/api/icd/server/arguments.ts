/** Turns C's words into the arguments of `strictcl/c`, as the declared parameters say. It judges none of them. */
import { colorSizeOf } from '../../../frontend/commands/image';
import { type Parameter, positionOf, structs } from '../../../frontend/prototypes';
import { type Handle, objectOfHandle } from '../../../objects/handle';
import { ImageObject } from '../../../objects/image';
import { InfoReceiver } from '../../../objects/info/table';
import { Kernel } from '../../../objects/kernel';
import { MutableCommand } from '../../../objects/mutable-command';
import type { CLObject } from '../../../objects/object';
import { allPlatforms } from '../../../objects/platform';
import { ForeignPointer } from '../../../objects/queue/foreign-memory';
import { CL } from '../../../spec/constants';
import { POINTER_SIZE } from '../../../spec/info-types';
import { itemSize } from '../protocol';
import { readWord, type Word } from './channel';
import type { Client } from './client';
import type { Handles } from './handles';

/** The arguments of a call, or the fields of a struct. */
export interface Frame {
  word(at: number): Word;
  /** Where in the channel the bytes behind a word lie, or -1. */
  prefetched(at: number): number;
  /** For a struct: where the pointer to it came from. */
  readonly outer?: Frame;
}

export type Decoder = (frame: Frame) => unknown;
type ItemDecoder = (word: Word, frame: Frame) => unknown;

/** Far more than any argument or pattern has. A larger size is refused whatever the bytes are. */
const MAX_VALUE_BYTES = 1 << 20;
const MAX_DIMENSIONS = 3;

export class ArgumentDecoders {
  constructor(
    private readonly client: Client,
    private readonly handles: Handles,
  ) {}

  /** Callbacks are left to the caller. */
  of(parameters: readonly Parameter[], at: number): Decoder {
    const parameter = parameters[at]!;
    const { kind, type, length, out } = parameter;
    if (!out && length === undefined && kind !== 'bytes') {
      const decode = this.item(parameter);
      return (frame) => decode(frame.word(at), frame);
    }
    let decode: Decoder;
    if (out) decode = receiverOf(parameter, at);
    else if (kind === 'bytes') decode = this.bytes(parameters, at);
    else if (kind === 'struct') decode = this.structs(parameters, at);
    else if (length === 'terminated') decode = (frame) => this.properties(Number(frame.word(at)), type);
    else if (kind === 'pointer' || kind === 'string') decode = this.pieces(parameters, at);
    else decode = this.list(parameters, at, this.item(parameter));
    return (frame) => (frame.word(at) === 0 ? null : decode(frame));
  }

  private item({ kind, type, name }: Parameter): ItemDecoder {
    switch (kind) {
      case 'integer':
        return type === 'cl_int' ? (word) => Number(word) | 0 : (word) => word;
      case 'handle':
        if (type === 'cl_platform_id') return (word) => this.handle(word) ?? allPlatforms()[0]!.handle;
        return (word) => this.handle(word);
      case 'string':
        return (word) => (word === 0 ? null : this.client.readString(Number(word), name).toString());
      default:
        return pointerOf;
    }
  }

  /** An address that is no handle stays a pointer, which the entry point refuses by name. */
  private handle(word: Word): Handle | ForeignPointer | null {
    return this.handles.at(word as number) ?? pointerOf(word);
  }

  private list(
    parameters: readonly Parameter[],
    at: number,
    decode: ItemDecoder,
  ): (frame: Frame) => unknown[] {
    const parameter = parameters[at]!;
    const countOf = this.counterOf(parameters, at);
    const size = itemSize(parameter);
    return (frame) => {
      const count = countOf(frame);
      let { view } = this.client.channel;
      let start = frame.prefetched(at);
      if (start < 0)
        [view, start] = [viewOf(this.client.read(Number(frame.word(at)), count * size, parameter.name)), 0];
      const items: unknown[] = [];
      for (let offset = start; items.length < count; offset += size)
        items.push(decode(size === 8 ? readWord(view, offset) : view.getUint32(offset, true), frame));
      return items;
    };
  }

  /** A list of pointers. For source and binaries, `lengths` says how much each leads to. */
  private pieces(parameters: readonly Parameter[], at: number): Decoder {
    const parameter = parameters[at]!;
    const lengthsAt = parameters.findIndex(({ name }) => name === 'lengths');
    if (lengthsAt < 0) return this.list(parameters, at, this.item(parameter));
    const addressesOf = this.list(parameters, at, Number);
    const lengthsOf = this.of(parameters, lengthsAt);
    return (frame) => {
      const lengths = lengthsOf(frame) as Word[] | null;
      return (addressesOf(frame) as number[]).map((address, index) => {
        const [name, length] = [`${parameter.name}[${index}]`, Number(lengths?.[index] ?? 0)];
        if (address === 0) return null;
        const isTerminated = length === 0 && parameter.kind === 'string';
        return isTerminated ? this.client.readString(address, name) : this.client.read(address, length, name);
      });
    };
  }

  private bytes(parameters: readonly Parameter[], at: number): Decoder {
    const { name, length } = parameters[at]!;
    if (name === 'ptr' || name === 'host_ptr') return (frame) => pointerOf(frame.word(at));
    const countOf = length === undefined ? this.colorSizer(parameters) : this.counterOf(parameters, at);
    const limit = name === 'il' ? Infinity : MAX_VALUE_BYTES;
    const bytesOf = (frame: Frame): Uint8Array => {
      const [start, size] = [frame.prefetched(at), countOf(frame)];
      if (start >= 0) return this.client.channel.bytes.slice(start, start + size);
      return new Uint8Array(this.client.readUpTo(Number(frame.word(at)), Math.min(size, limit)));
    };
    if (name === 'arg_value') return this.kernelArgument(parameters, at, bytesOf);
    if (name !== 'input_value' && name !== 'param_value') return bytesOf;
    // These hold sizes or pointers, unless they are too short for one.
    return (frame) => {
      const bytes = bytesOf(frame);
      if (bytes.length % POINTER_SIZE !== 0) return bytes;
      const words = Array.from(new BigUint64Array(bytes.buffer), Number);
      return name === 'param_value' ? words.map(pointerOf) : words;
    };
  }

  /** Reading more than the program has given would alarm its sanitizers. */
  private colorSizer(parameters: readonly Parameter[]): (frame: Frame) => number {
    const imageAt = positionOf(parameters, 'image');
    return (frame) => {
      const image = this.objectAt(frame.word(imageAt));
      return image instanceof ImageObject ? colorSizeOf(image) : 0;
    };
  }

  /** Only the kernel's parameter tells a handle from eight bytes of data. */
  private kernelArgument(
    parameters: readonly Parameter[],
    at: number,
    bytesOf: (frame: Frame) => Uint8Array,
  ): Decoder {
    const [indexAt, sizeAt] = [positionOf(parameters, 'arg_index'), positionOf(parameters, 'arg_size')];
    const { view } = this.client.channel;
    return (frame) => {
      if (frame.word(sizeAt) !== POINTER_SIZE) return bytesOf(frame);
      const owner = this.objectAt((frame.outer ?? frame).word(0));
      const kernel = owner instanceof MutableCommand ? owner.kernel : owner;
      const parameter =
        kernel instanceof Kernel && kernel.signature.parameters[frame.word(indexAt) as number];
      if (!parameter || parameter.kind === 'value') return bytesOf(frame);
      const start = frame.prefetched(at);
      const word = start >= 0 ? readWord(view, start) : this.wordAt(Number(frame.word(at)), 'arg_value');
      return this.handles.at(word as number) ?? bytesOf(frame);
    };
  }

  private structs(parameters: readonly Parameter[], at: number): Decoder {
    const { name, type, length, indirect } = parameters[at]!;
    const fields: readonly Parameter[] = structs[type as keyof typeof structs];
    const { offsets, sizes, size } = layoutOf(fields);
    const decoders = fields.map((_, index) => this.of(fields, index));
    const structAt = (address: Word, outer: Frame): object | null => {
      if (address === 0) return null;
      const view = viewOf(this.client.read(Number(address), size, name));
      const word = (index: number) =>
        sizes[index] === 8 ? readWord(view, offsets[index]!) : view.getUint32(offsets[index]!, true);
      const frame = { word, prefetched: () => -1, outer };
      return Object.fromEntries(fields.map((field, index) => [field.name, decoders[index]!(frame)]));
    };
    if (length === 1) return (frame) => structAt(frame.word(at), frame);
    if (indirect) return this.list(parameters, at, structAt);
    const countOf = this.counterOf(parameters, at);
    return (frame) => {
      const items: unknown[] = [];
      while (items.length < countOf(frame))
        items.push(structAt(Number(frame.word(at)) + items.length * size, frame));
      return items;
    };
  }

  /** Keys and values up to a key of 0. A partition by counts has a list in place of a value, which ends at a 0. */
  private properties(address: number, type: string): unknown[] {
    const items: unknown[] = [];
    const next = (): Word => {
      const word = this.wordAt(address + 8 * items.length, 'properties');
      items.push(typeof word === 'bigint' ? BigInt.asIntN(64, word) : word);
      return word;
    };
    for (let key = next(); key !== 0; key = next()) {
      let value = next();
      if (type === 'cl_context_properties' && key === CL.CONTEXT_PLATFORM)
        items[items.length - 1] = this.handle(value);
      while (type === 'cl_device_partition_property' && key === CL.DEVICE_PARTITION_BY_COUNTS && value !== 0)
        value = next();
    }
    return items;
  }

  /** The number of items in a list. */
  private counterOf(parameters: readonly Parameter[], at: number): (frame: Frame) => number {
    const { length } = parameters[at]!;
    if (typeof length !== 'object') return () => length as number;
    const countAt = positionOf(parameters, length.parameter);
    if (length.parameter !== 'work_dim') return (frame) => Number(frame.word(countAt));
    if (parameters !== structs.cl_mutable_dispatch_config_khr)
      return (frame) => Math.min(MAX_DIMENSIONS, Number(frame.word(countAt)));
    // An update may leave `work_dim` 0, and cannot change it.
    return (frame) => {
      const command = this.objectAt(frame.word(0));
      return command instanceof MutableCommand ? command.state.range.dimensions : 0;
    };
  }

  private objectAt(word: Word): CLObject | undefined {
    return objectOfHandle(this.handles.at(word as number));
  }

  private wordAt(address: number, name: string): Word {
    return readWord(viewOf(this.client.read(address, 8, name)), 0);
  }
}

function pointerOf(word: Word): ForeignPointer | null {
  return word === 0 ? null : new ForeignPointer(Number(word));
}

function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** What takes an out-parameter's result. `results.ts` passes that on. */
function receiverOf({ name, type }: Parameter, at: number): Decoder {
  if (name === 'ptr') return (frame) => pointerOf(frame.word(at));
  if (name === 'param_value') return () => new InfoReceiver();
  return type === 'cl_ulong' ? () => new BigUint64Array(1) : () => [];
}

/** Each field has four or eight bytes, and is aligned to its size. */
function layoutOf(fields: readonly Parameter[]): { offsets: number[]; sizes: number[]; size: number } {
  const sizes = fields.map((field) => (field.length === undefined ? itemSize(field) : POINTER_SIZE));
  const alignTo = (offset: number, size: number) => Math.ceil(offset / size) * size;
  let end = 0;
  const offsets = sizes.map((size) => {
    end = alignTo(end, size) + size;
    return end - size;
  });
  return { offsets, sizes, size: alignTo(end, Math.max(...sizes)) };
}
