/**
 * The shapes of C functions. Each wraps an entry point whose parameters are the C function's leading ones, and adds the
 * counts and out-parameters that follow them. Both the types and the number of those parameters come from the entry point.
 */
import { CLError } from '../../common/error';
import type { Enqueued, WaitList } from '../../frontend/decode/handles';
import { decodeUint, isNull, type Size } from '../../frontend/decode/values';
import { type AnyFunction, publicCall } from '../../frontend/public-call';
import type { EventHandle } from '../../objects/handle';
import type { Info } from '../../objects/info/table';
import { CL } from '../../spec/constants';
import { type QueryTail, storeInfo } from './info';
import { recordError } from './last-error';
import type { Untyped } from './parameters';
import {
  counted,
  isNumberOut,
  type ListOut,
  type NumberOut,
  requireListOut,
  requireNumberOut,
  storeItems,
  storeNumber,
} from './pointers';

export type Status = number;
export type EventTail = [numEventsInWaitList: Size, eventWaitList: WaitList, event?: ListOut<EventHandle>];

/** The parameters of an enqueue entry point, without its wait list and flag. */
type BeforeEvents<Args extends unknown[]> =
  Required<Args> extends [...infer Leading, unknown, unknown] ? Leading : never;

/** What a refused call returns, where that is not its status. */
const refusalResults = new WeakMap<AnyFunction, (error: CLError, args: readonly unknown[]) => unknown>();

/** Makes a table of wrapped entry points public. Refusals become return values and the last error. */
export function cFunctions<Table extends Record<string, AnyFunction>>(table: Table): Table {
  const entries = Object.entries(table).map(([name, implementation]) => {
    const resultOf = refusalResults.get(implementation) ?? ((error) => error.code);
    const call = publicCall(name, implementation, {
      result: (value) => value,
      refusal(error, _name, args) {
        recordError(name, error);
        return resultOf(error, args);
      },
    });
    return [name, Object.defineProperty(call, 'name', { value: name })];
  });
  return Object.fromEntries(entries);
}

/** `cl_int f(...)`. */
export function status<Args extends unknown[]>(
  entryPoint: (...args: Args) => void,
): (...args: Args) => Status {
  return (...args) => {
    entryPoint(...args);
    return CL.SUCCESS;
  };
}

/** `void *f(...)` and `void f(...)`, which have no status: a refusal gives NULL. */
export function orNull<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  resultOf: (error: CLError, args: readonly unknown[]) => Result | null = () => null,
): (...args: Args) => Result | null {
  const call = (...args: Args) => entryPoint(...args);
  refusalResults.set(call, resultOf);
  return call;
}

/** `object f(..., cl_int *errcode_ret)`. */
export function creating<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  resultOf?: (error: CLError) => Result | null,
): (...args: [...Required<Args>, errcodeRet?: NumberOut]) => Result | null {
  const { length } = entryPoint;
  const create = (...args: unknown[]) => {
    const errcodeRet = args[length] as NumberOut;
    requireNumberOut(errcodeRet, 'errcode_ret');
    const result = (entryPoint as Untyped<Result>)(...args.slice(0, length));
    storeNumber(errcodeRet, CL.SUCCESS);
    return result;
  };
  return orNull(create, (error, args) => {
    const errcodeRet = args[length];
    if (isNumberOut(errcodeRet)) storeNumber(errcodeRet, error.code);
    return resultOf?.(error) ?? null;
  });
}

/** `cl_int f(..., size_t param_value_size, void *param_value, size_t *param_value_size_ret)`. */
export function querying<Args extends unknown[]>(
  entryPoint: (...args: Args) => Info,
): (...args: [...Required<Args>, ...QueryTail]) => Status {
  const { length } = entryPoint;
  return status((...args: unknown[]) => {
    storeInfo((entryPoint as Untyped<Info>)(...args.slice(0, length)), ...(args.slice(length) as QueryTail));
  });
}

/** `cl_int f(..., cl_uint num_entries, item *items, cl_uint *num_items)`, for items that exist before the call. */
export function listing<Args extends unknown[], Item>(
  entryPoint: (...args: Args) => Item[],
  { mayAskNothing = false } = {},
): (...args: [...Required<Args>, numEntries: Size, items: ListOut<Item>, numItems?: NumberOut]) => Status {
  const { length } = entryPoint;
  return status((...args: unknown[]) => {
    const [numEntries, out, countRet] = args.slice(length) as [Size, ListOut<Item>, NumberOut];
    const room = decodeUint(numEntries, 'num_entries');
    requireListOut(out, 'the list');
    requireNumberOut(countRet, 'the count');
    if (!isNull(out) && room === 0)
      throw new CLError('CL_INVALID_VALUE', 'a list is given, but num_entries is 0');
    if (isNull(out) && isNull(countRet) && !mayAskNothing)
      throw new CLError(
        'CL_INVALID_VALUE',
        'both the list and its count are NULL, so nothing can be returned',
      );
    storeNumber(countRet, 0);
    const items = (entryPoint as Untyped<Item[]>)(...args.slice(0, length));
    storeItems(out, items.slice(0, room));
    storeNumber(countRet, items.length);
  });
}

/** The same for objects that the call makes. Those that the caller does not receive are released. */
export function creatingMany<Args extends unknown[], Item>(
  entryPoint: (...args: Args) => Item[],
  release: (item: Item) => void,
): (...args: [...Required<Args>, numEntries: Size, items: ListOut<Item>, numItems?: NumberOut]) => Status {
  const { length } = entryPoint;
  return status((...args: unknown[]) => {
    const [numEntries, out, countRet] = args.slice(length) as [Size, ListOut<Item>, NumberOut];
    const room = decodeUint(numEntries, 'the size of the list');
    requireListOut(out, 'the list');
    requireNumberOut(countRet, 'the count');
    const items = (entryPoint as Untyped<Item[]>)(...args.slice(0, length));
    if (isNull(out) || room < items.length) for (const item of items) release(item);
    if (!isNull(out) && room < items.length)
      throw new CLError(
        'CL_INVALID_VALUE',
        `the list has room for ${room}, but the call makes ${items.length}`,
      );
    storeItems(out, items);
    storeNumber(countRet, items.length);
  });
}

/** `cl_int f(..., cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)`. */
export function enqueuing<Args extends unknown[]>(
  entryPoint: (...args: Args) => Enqueued,
): (...args: [...BeforeEvents<Args>, ...EventTail]) => Status {
  const leading = entryPoint.length - 2;
  return (...args: unknown[]) => {
    const eventOut = args[leading + 2] as ListOut<EventHandle>;
    const waitList = decodeEventTail(args[leading] as Size, args[leading + 1] as WaitList, eventOut);
    args[leading] = waitList;
    args[leading + 1] = !isNull(eventOut);
    const event = (entryPoint as Untyped<Enqueued>)(...args);
    if (eventOut) eventOut[0] = event;
    return CL.SUCCESS;
  };
}

/** Checks all three, and returns the wait list. */
export function decodeEventTail(...[count, waitList, eventOut]: EventTail): WaitList {
  requireListOut(eventOut, 'event');
  return count === 0 && isNull(waitList)
    ? null
    : counted(count, waitList, 'event_wait_list', 'CL_INVALID_EVENT_WAIT_LIST');
}
