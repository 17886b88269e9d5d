/**
 * The shapes of C functions. Each wraps an entry point whose parameters are the C function's leading ones, and adds the
 * counts and out-parameters that follow them. The declared prototype says where those are.
 */
import { CLError } from '../../common/error';
import type { Enqueued, WaitList } from '../../frontend/decode/handles';
import { decodeUint, isNull, type Size } from '../../frontend/decode/values';
import { type EntryPointName, type Parameter, parametersOf, positionOf } from '../../frontend/prototypes';
import { type AnyFunction, publicCall } from '../../frontend/public-call';
import type { EventHandle } from '../../objects/handle';
import type { Info } from '../../objects/info/table';
import { CL } from '../../spec/constants';
import { type QueryTail, storeInfo } from './info';
import { recordError } from './last-error';
import { type CArguments, converting } from './parameters';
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
type ListTail<Item> = [numEntries: Size, items: ListOut<Item>, numItems?: NumberOut];

/** The parameters of an enqueue entry point, without its wait list and flag. */
type BeforeEvents<Args extends unknown[]> =
  Required<Args> extends [...infer Leading, unknown, unknown] ? CArguments<Leading> : never;

/** Makes a C function, given its declared parameters. */
type Shape = (parameters: readonly Parameter[]) => {
  call(...args: never[]): unknown;
  /** What a refused call returns, where that is not its status. */
  refused?(error: CLError, args: readonly unknown[]): unknown;
};

/** Gives a shape the type of the function that `cFunctions` makes of it. Wrapped, that would lose a callback's type parameter. */
function shaped<Call>(shape: Shape): Call {
  return shape as Call;
}

/** Makes the public functions. Refusals become return values and the last error. */
export function cFunctions<Table extends { [Name in EntryPointName]?: AnyFunction }>(table: Table): Table {
  const entries = Object.entries(table as unknown as Record<string, Shape>).map(([name, shape]) => {
    const { call, refused = (error: CLError) => error.code } = shape(parametersOf(name, 'c'));
    const wrapped = publicCall(name, call, {
      language: 'c',
      result: (value) => value,
      refusal(error, _name, args) {
        recordError(name, error);
        return refused(error, args);
      },
    });
    return [name, Object.defineProperty(wrapped, 'name', { value: name })];
  });
  return Object.fromEntries(entries);
}

/** `cl_int f(...)`. */
export function status<Args extends unknown[]>(
  entryPoint: (...args: Args) => void,
): (...args: Args) => Status {
  return shaped((parameters) => {
    const run = converting(entryPoint, parameters);
    return {
      call(...args) {
        run(...args);
        return CL.SUCCESS;
      },
    };
  });
}

/** `void *f(...)` and `void f(...)`, which have no status: a refusal gives NULL. */
export function orNull<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  refused: () => Result | null = () => null,
): (...args: Args) => Result | null {
  return shaped(() => ({ call: entryPoint, refused }));
}

/** `object f(..., cl_int *errcode_ret)`. */
export function creating<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  resultOf?: (error: CLError) => Result | null,
): (...args: [...CArguments<Required<Args>>, errcodeRet?: NumberOut]) => Result | null {
  return shaped((parameters) => {
    const tail = positionOf(parameters, 'errcode_ret');
    const create = converting(entryPoint, parameters);
    return {
      call(...args: unknown[]) {
        const errcodeRet = args[tail] as NumberOut;
        requireNumberOut(errcodeRet, 'errcode_ret');
        const result = create(...args.slice(0, tail));
        storeNumber(errcodeRet, CL.SUCCESS);
        return result;
      },
      refused(error, args) {
        const errcodeRet = args[tail];
        if (isNumberOut(errcodeRet)) storeNumber(errcodeRet, error.code);
        return resultOf?.(error) ?? null;
      },
    };
  });
}

/**
 * `cl_int f(..., tail)`.
 * @param findTail Gives the position at which the tail starts.
 * @param deliver Checks the tail, runs the entry point and stores its result.
 */
export function withTail<Result, Tail extends unknown[]>(
  entryPoint: (...args: never) => Result,
  findTail: (parameters: readonly Parameter[]) => number,
  deliver: (run: (...more: unknown[]) => Result, ...tail: Tail) => void,
): (...args: unknown[]) => Status {
  return shaped((parameters) => {
    const tail = findTail(parameters);
    const run = converting(entryPoint, parameters);
    return {
      call(...args: unknown[]) {
        deliver((...more) => run(...args.slice(0, tail), ...more), ...(args.slice(tail) as Tail));
        return CL.SUCCESS;
      },
    };
  });
}

/** `cl_int f(..., size_t param_value_size, void *param_value, size_t *param_value_size_ret)`. */
export function querying<Args extends unknown[]>(
  entryPoint: (...args: Args) => Info,
): (...args: [...Required<Args>, ...QueryTail]) => Status {
  return withTail(entryPoint, roomForResults, (run, ...tail: QueryTail) => storeInfo(run(), ...tail));
}

/** The position of the parameter that gives the length of the out-list. */
function roomForResults(parameters: readonly Parameter[]): number {
  const { length } = parameters.find(({ out }) => out)!;
  return positionOf(parameters, (length as { parameter: string }).parameter);
}

/** `cl_int f(..., cl_uint num_entries, item *items, cl_uint *num_items)`, for items that exist before the call. */
export function listing<Args extends unknown[], Item>(
  entryPoint: (...args: Args) => Item[],
  { mayAskNothing = false } = {},
): (...args: [...Required<Args>, ...ListTail<Item>]) => Status {
  return withTail(entryPoint, roomForResults, (run, ...[numEntries, out, countRet]: ListTail<Item>) => {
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
    const items = run();
    storeItems(out, items.slice(0, room));
    storeNumber(countRet, items.length);
  });
}

/** The same for objects that the call makes. Those that the caller does not receive are released. */
export function creatingMany<Args extends unknown[], Item>(
  entryPoint: (...args: Args) => Item[],
  release: (item: Item) => void,
): (...args: [...CArguments<Required<Args>>, ...ListTail<Item>]) => Status {
  return withTail(entryPoint, roomForResults, (run, ...[numEntries, out, countRet]: ListTail<Item>) => {
    const room = decodeUint(numEntries, 'the size of the list');
    requireListOut(out, 'the list');
    requireNumberOut(countRet, 'the count');
    const items = run();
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
  return shaped((parameters) => {
    const tail = positionOf(parameters, 'num_events_in_wait_list');
    const enqueue = converting(entryPoint, parameters);
    return {
      // This is on the path of every launch, so it rewrites the arguments in place.
      call(...args: unknown[]) {
        const eventOut = args[tail + 2] as ListOut<EventHandle>;
        args[tail] = decodeEventTail(args[tail] as Size, args[tail + 1] as WaitList, eventOut);
        args[tail + 1] = !isNull(eventOut);
        const event = enqueue(...args);
        if (eventOut) eventOut[0] = event;
        return CL.SUCCESS;
      },
    };
  });
}

/** Checks all three, and returns the wait list. */
export function decodeEventTail(count: Size, waitList: WaitList, eventOut: ListOut<EventHandle>): WaitList {
  requireListOut(eventOut, 'event');
  return count === 0 && isNull(waitList)
    ? null
    : counted(count, waitList, 'event_wait_list', 'CL_INVALID_EVENT_WAIT_LIST');
}
