/** The C API's calling conventions: statuses, `errcode_ret`, two-step queries and counted lists. */
import { CLError } from '../../../common/error';
import { CL } from '../../../spec/constants';
import { errorCodes } from '../../../spec/errors';
import type { InfoValues } from '../../../spec/info-types';
import { decodeInfo } from '../../formats/info-codec';
import { NULL, type Pointer } from './functions';
import { Scratch } from './scratch';

type Out = Pointer | ArrayBufferView;

/** A `clGet*Info` function with its leading arguments filled in. */
export type Query = (param: number, size: number, value: Out, sizeRet: Out) => number;

const statusOut = new Scratch(8);

/** For the statuses that a valid call can still get. */
const CAUSES = new Map<number, string>([
  [
    errorCodes.CL_MEM_OBJECT_ALLOCATION_FAILURE,
    'The device has no room for a memory object, which a driver may allocate only at its first use.',
  ],
  [
    errorCodes.CL_OUT_OF_RESOURCES,
    'The device ran out of something, or an earlier kernel had a fault, which the cpu back end can find.',
  ],
  [errorCodes.CL_OUT_OF_HOST_MEMORY, 'The driver ran out of host memory.'],
]);

export function driverError(status: number, name: string): CLError {
  const reason = `The driver's ${name} failed with status ${status}. ${CAUSES.get(status) ?? ''}`;
  return new CLError(status, reason.trimEnd());
}

export function check(status: number, name: string): void {
  if (status !== CL.SUCCESS) throw driverError(status, name);
}

/** Calls a function that ends in `errcode_ret`. */
export function create(name: string, call: (errcodeRet: Pointer) => Pointer | null): Pointer {
  const handle = call(statusOut.address);
  check(statusOut.ints[0]!, name);
  if (!handle) throw new CLError('CL_OUT_OF_RESOURCES', `The driver's ${name} returned no object.`);
  return handle;
}

/** Undefined if the driver does not know the query. */
export function queryBytes(query: Query, param: number): Uint8Array | undefined {
  const size = new BigUint64Array(1);
  if (query(param, 0, NULL, size) !== CL.SUCCESS) return undefined;
  const bytes = new Uint8Array(Number(size[0]));
  return bytes.length === 0 || query(param, bytes.length, bytes, NULL) === CL.SUCCESS ? bytes : undefined;
}

/** The type's empty value if the driver does not know the query. */
export function queryValue<Type extends keyof InfoValues>(
  query: Query,
  param: number,
  type: Type,
): InfoValues[Type] {
  return decodeInfo(type, queryBytes(query, param) ?? new Uint8Array());
}

/** Asks for the length of a list of 8-byte items, and then for the items. */
export function listItems(
  name: string,
  call: (capacity: number, items: Out, countRet: Out) => number,
): bigint[] {
  const count = new Uint32Array(1);
  check(call(0, NULL, count), name);
  const items = new BigUint64Array(count[0]!);
  if (items.length > 0) check(call(items.length, items, NULL), name);
  return [...items];
}

/** A C array of pointers, sizes or properties. */
export function words(values: readonly (bigint | number)[]): BigUint64Array {
  return BigUint64Array.from(values, (value) => BigInt(value));
}
