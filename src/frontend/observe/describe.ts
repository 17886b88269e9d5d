/** Arguments and results as short text on one line. No getter of the user's runs, as it could change the outcome. */
import { inspect, types } from 'node:util';
import { objectOfHandle } from '../../objects/handle';
import { Info, InfoReceiver } from '../../objects/info/table';
import { Kernel } from '../../objects/kernel';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import { constantName, flagNames } from '../../spec/constant-names';
import { isRecord } from '../decode/is-record';
import type { Constants, Parameter } from '../prototypes';

const MAX_ITEMS = 8;
const MAX_CHARACTERS = 80;
const MAX_DEPTH = 4;
/** A typed array this short is likely a scalar, a vector or an out-parameter. */
const MAX_SHOWN_ELEMENTS = 4;

type Decoder = (value: unknown) => string;

const isBits = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
const enumerant: Decoder = (value) => (isBits(value) && constantName(value)) || describeValue(value);
const flags =
  (members: RegExp): Decoder =>
  (value) =>
    isBits(value) ? (constantName(value, members) ?? flagNames(value, members)) : describeValue(value);
const properties: Decoder = (value) =>
  isList(value)
    ? describeList(value, (item, at) => (at % 2 ? describeValue(item) : enumerant(item)))
    : enumerant(value);

const decoders: Record<Constants, Decoder> = {
  enumerant,
  deviceType: flags(/^DEVICE_TYPE_/),
  queueProperties: flags(/^QUEUE_/),
  memoryFlags: flags(/^MEM_(.*(_ONLY|_WRITE|_PTR|_ACCESS)|SVM_.*)$/),
  mapFlags: flags(/^MAP_/),
};

/** The fields of image formats and descriptions that hold constants. */
const CONSTANT_FIELD = /^(image_)?(channel_order|channel_data_type|type)$/;

export function describeArguments(parameters: readonly Parameter[], args: readonly unknown[]): string {
  return args.map((value, at) => decoderOf(parameters[at])(value)).join(', ');
}

function decoderOf(parameter: Parameter | undefined): Decoder {
  if (!parameter?.constants) return describeValue;
  return parameter.length === 'terminated' ? properties : decoders[parameter.constants];
}

export function describeValue(value: unknown, depth = 0): string {
  const object = objectOfHandle(value);
  if (object) {
    const name = object instanceof Kernel ? `<${object.signature.name}>` : '';
    return `${object.kind.label}#${object.handle._}${name}`;
  }
  if (types.isProxy(value)) return 'Proxy';
  if (value instanceof Info) return describeValue(value.value, depth);
  if (value instanceof InfoReceiver) return value.info ? `[${describeValue(value.info, depth)}]` : '[]';
  if (value instanceof ForeignPointer) return String(value);
  if (isList(value))
    return depth < MAX_DEPTH ? describeList(value, (item) => describeValue(item, depth + 1)) : '[...]';
  const inheritsTraps = Object(value) === value && types.isProxy(Object.getPrototypeOf(value));
  if (!inheritsTraps && isRecord(value))
    return depth < MAX_DEPTH ? describeRecord(value, depth + 1) : '{...}';
  if (types.isAnyArrayBuffer(value)) return `ArrayBuffer(${value.byteLength})`;
  if (types.isTypedArray(value)) {
    const { length } = value;
    const elements = length > 0 && length <= MAX_SHOWN_ELEMENTS ? ` [${value.join(', ')}]` : '';
    return `${value[Symbol.toStringTag]}(${length})${elements}`;
  }
  if (typeof value === 'string')
    return JSON.stringify(value.slice(0, MAX_CHARACTERS)) + (value.length > MAX_CHARACTERS ? '...' : '');
  const text = inspect(value, { depth: 0, breakLength: Infinity, compact: true, customInspect: false });
  return text.split('\n', 1)[0]!.slice(0, 4 * MAX_CHARACTERS);
}

function isList(value: unknown): value is unknown[] {
  return !types.isProxy(value) && Array.isArray(value);
}

function describeList(list: unknown[], describe: (item: unknown, at: number) => string): string {
  return `[${firstItems(list.length, (at) => describe(storedAt(list, at), at))}]`;
}

function describeRecord(record: object, depth: number): string {
  const keys = Object.keys(record);
  const describeField = (key: string): string => {
    const value = storedAt(record, key);
    return `${key}: ${CONSTANT_FIELD.test(key) && isBits(value) ? enumerant(value) : describeValue(value, depth)}`;
  };
  return `{ ${firstItems(keys.length, (at) => describeField(keys[at]!))} }`;
}

function firstItems(count: number, describeAt: (at: number) => string): string {
  const items = Array.from({ length: Math.min(count, MAX_ITEMS) }, (_, at) => describeAt(at));
  if (count > MAX_ITEMS) items.push(`${count - MAX_ITEMS} more`);
  return items.join(', ');
}

function storedAt(holder: object, key: string | number): unknown {
  return Object.getOwnPropertyDescriptor(holder, key)?.value;
}
