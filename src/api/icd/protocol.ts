/**
 * What the C driver and its server agree on. The C side gets these numbers as a generated header.
 *
 * Both map one file in memory: a header, the lanes, and then the blocks that the server hands out. A thread takes a
 * lane for a call, and writes its arguments there as 64-bit words. The server answers with steps for that thread to run,
 * of which the last is `Return`.
 */
import { type Parameter, parametersOf, prototypes } from '../../frontend/prototypes';

/** Byte offsets. Words that different sides write lie in different cache lines. */
export const Header = {
  /** Counts calls. */
  Doorbell: 0,
  /** How many lanes have ever been taken. */
  LanesUsed: 4,
  /** Set once a second thread has made a call. */
  Threaded: 8,
  /** A `Sleep`, which says how a call must wake the server. */
  ServerSleeps: 64,
  /** Set once the server has begun to exit in order. */
  ServerEnds: 68,
  /** The client's addresses of this header, of the dispatch table, and of the list of all stubs. */
  Base: 128,
  Dispatch: 136,
  Stubs: 144,
  PageSize: 152,
  /** The client's address of steps that it runs if the server dies, and their number. */
  LastSteps: 192,
  LastStepCount: 200,
  Bytes: 4096,
} as const;

export const Lane = {
  Turn: 0,
  /** Set by a side that sleeps until the turn changes. */
  ClientWaits: 4,
  ServerWaits: 8,
  /** An index into `functionNames`, or a `Service`. */
  Function: 12,
  /** A bit for each parameter whose bytes came with the call. */
  Prefetched: 16,
  /** What the last step gave. */
  Result: 24,
  Words: 32,
  /** `PREFETCH_BYTES` for each parameter. */
  Prefetch: 192,
  Steps: 2048,
  /** What steps read and write. */
  Data: 4096,
  Bytes: 16384,
} as const;

export const LANE_COUNT = 4096;
export const PREFETCH_BYTES = 128;
/** A step is its `Step` and up to seven operands, all words. */
export const STEP_BYTES = 64;
export const HEAP_START = Header.Bytes + LANE_COUNT * Lane.Bytes;

export const Turn = {
  /** The client's, for steps that end its call. */
  Answer: 0,
  Call: 1,
  Server: 2,
  /** The client's, for steps that the server waits for. */
  Client: 3,
} as const;

export const Sleep = { None: 0, OnDoorbell: 1, OnSocket: 2 } as const;

/** What the driver's own two threads call, on the lanes with these numbers. */
export const Service = { Steps: 0, Callbacks: 1, Count: 2 } as const;

export const Step = {
  /** Does nothing. */
  Skip: 0,
  /** Gives the turn back to the server. */
  Yield: 1,
  /** value */
  Return: 2,
  /** to, from, width, rows, row pitch, slices, slice pitch */
  Copy: 3,
  /** from, size, whether to stop after a NUL. Copies into the lane's data, and gives how many bytes it has read. */
  Peek: 4,
  /** offset in the file, size. Gives the address, or 0. */
  Map: 5,
  /** size. Prints the lane's data on standard output. */
  Print: 6,
  /** These two put text into the lane's data, and give its length. */
  WorkingFolder: 7,
  CallStack: 8,
  /** function, and four arguments */
  Call: 9,
  /** address, size. Maps private pages there, and gives 1, or 0 if some are taken. */
  Reserve: 10,
  Unreserve: 11,
} as const;

/** The server's file descriptors. Its standard output is a file in memory too. */
export const Descriptor = { Memory: 3, Socket: 4 } as const;

/** Every function that C has. */
export const functionNames = Object.keys(prototypes).filter(
  (name) => prototypes[name as keyof typeof prototypes].result !== null,
);

const WORD_TYPES =
  /^(size_t|cl_ulong|cl_device_type|cl_device_partition_property|cl_\w+_(flags|properties)(_khr)?)$/;

/** The size of a parameter, or of each item if it is a list. */
export function itemSize({ kind, type }: Parameter): number {
  if (kind === 'bytes') return 1;
  return kind !== 'integer' || WORD_TYPES.test(type) ? 8 : 4;
}

/** Whether a short list comes with the call, which spares the server a `Peek`. */
export function isPrefetched({ kind, name, length, out }: Parameter): boolean {
  const hasCount = typeof length === 'number' || typeof length === 'object';
  return hasCount && !out && kind !== 'struct' && name !== 'ptr';
}

export const cParametersOf = (name: string): Parameter[] => parametersOf(name, 'c');
