/**
 * The one WebAssembly memory in which kernels run, on any thread. It has 4 GiB at most, so a buffer may also live outside
 * it, and moves in for a launch.
 */
import { CLError } from '../../../common/error';
import { roundUp } from '../../../common/size3';
import { Fixed, MAX_PAGES, OVERREACH, PAGE_SIZE } from '../../../compiler/back/wasm/interface';
import { allocate, copyBytes, fillBytes, Storage } from '../../in-memory/storage';
import { type AddressRange, AddressSpace } from '../../translating/addresses';

const START = Fixed.end + OVERREACH;
const FIRST_PAGES = 32;
/** With the rounding of each storage's size. */
const SLACK = 256;
const ZERO = Uint8Array.of(0);
/** A smaller memory is not worth replacing. */
const LEAST_TO_GIVE_BACK = 64 * 2 ** 20;

/** What the buffers of one launch may add up to. The rest is for its workspace. */
export const CAPACITY = MAX_PAGES * PAGE_SIZE - 2 ** 29;

export class Arena {
  readonly memory: WebAssembly.Memory;
  readonly residents = new Set<ArenaStorage>();
  /** Covers the whole memory, until that next grows. */
  view: DataView;
  private space = new AddressSpace(START, FIRST_PAGES * PAGE_SIZE - OVERREACH);
  private usedBytes = 0;
  /** Nothing above this has been written. */
  private touched = START;

  constructor() {
    try {
      this.memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: MAX_PAGES, shared: true });
    } catch (error) {
      const cause = (error as Error).message;
      const advice = 'under a limit on its address space, start Node with --disable-wasm-trap-handler';
      throw new CLError('CL_OUT_OF_HOST_MEMORY', `WebAssembly gets no memory (${cause}): ${advice}`);
    }
    this.view = new DataView(this.memory.buffer);
  }

  /** WebAssembly's memory cannot shrink, so only a new one gives the pages back. */
  get isMostlyUnused(): boolean {
    return this.touched > LEAST_TO_GIVE_BACK && this.touched > 4 * this.usedBytes;
  }

  bytesAt(address: number, size: number): Uint8Array {
    return new Uint8Array(this.view.buffer, address, size);
  }

  /** Null if there is no room. */
  reserve(size: number, clears: boolean): AddressRange | null {
    const range = this.space.reserve(size, 0) ?? (this.grow(size) ? this.space.reserve(size, 0) : null);
    if (!range) return null;
    const { start, end } = range;
    if (clears && start < this.touched)
      fillBytes(this.bytesAt(start, Math.min(end, this.touched) - start), ZERO);
    this.touched = Math.max(this.touched, end);
    this.usedBytes += end - start;
    return range;
  }

  free(range: AddressRange): void {
    this.space.free(range);
    this.usedBytes -= range.end - range.start;
  }

  /** Makes the next reservations start from the bottom, without gaps. Nothing may be reserved. */
  rewind(): void {
    this.space = new AddressSpace(START, this.view.byteLength - OVERREACH);
  }

  /** By a share of its size too, as each search for room that fails has visited every resident. */
  private grow(size: number): boolean {
    const pages = this.view.byteLength / PAGE_SIZE;
    const needed = Math.ceil((size + SLACK) / PAGE_SIZE);
    const added = Math.min(Math.max(needed, Math.min(pages >> 1, 1024)), MAX_PAGES - pages);
    if (added === 0) return false;
    try {
      this.memory.grow(added);
    } catch {
      return false;
    }
    this.view = new DataView(this.memory.buffer);
    this.space.extend(this.view.byteLength - OVERREACH);
    return true;
  }
}

let uses = 0;
let current: Arena | null = null;
let onFree: (() => void) | null = null;

export function arena(): Arena {
  current ??= new Arena();
  return current;
}

export function whenStorageIsFreed(listener: () => void): void {
  onFree = listener;
}

/** Moves all that is left into a new memory. No launch may be running. */
export function replaceArena(): void {
  const { residents } = arena();
  current = new Arena();
  for (const storage of residents) if (!storage.moveIn()) storage.moveOut();
}

export class ArenaStorage extends Storage {
  lastUse = 0;
  private place: { readonly arena: Arena; readonly range: AddressRange } | null = null;

  constructor(size: number, onRelease?: () => void) {
    super(size, size, onRelease);
  }

  /** Its address in the arena, if it is there. */
  get base(): number | null {
    return this.place?.range.start ?? null;
  }

  /** Returns false if there is no room. */
  moveIn(): boolean {
    const home = arena();
    this.lastUse = ++uses;
    if (this.place?.arena === home) return true;
    const [old] = this.pages;
    const range = home.reserve(Math.max(this.size, 1), !old);
    if (!range) return false;
    this.leave();
    this.place = { arena: home, range };
    home.residents.add(this);
    this.pages[0] = home.bytesAt(range.start, this.size);
    if (old) copyBytes(this.pages[0], old);
    return true;
  }

  moveOut(): void {
    const bytes = allocate(this.size);
    copyBytes(bytes, this.pages[0]!);
    this.pages[0] = bytes;
    this.leave();
  }

  protected override newPage(size: number): Uint8Array {
    return this.moveIn() ? this.pages[0]! : allocate(size);
  }

  protected override free(): void {
    this.leave();
    super.free();
    onFree?.();
  }

  private leave(): void {
    this.place?.arena.free(this.place.range);
    this.place?.arena.residents.delete(this);
    this.place = null;
  }
}

export const footprintOf = (storages: Iterable<Storage>): number =>
  [...storages].reduce((sum, { size }) => sum + roundUp(size, SLACK), 0);

/** Brings in the storages of a launch, which must be within the `CAPACITY`. No other launch may be running. */
export function admit(storages: readonly ArenaStorage[]): void {
  const allFit = (): boolean => storages.filter((storage) => !storage.moveIn()).length === 0;
  if (allFit()) return;
  // The launch's own come last. They must move too if the free room lies between them.
  for (const resident of [...arena().residents].sort((a, b) => a.lastUse - b.lastUse)) {
    if (storages.includes(resident)) break;
    resident.moveOut();
    if (allFit()) return;
  }
  if (arena().view.byteLength === MAX_PAGES * PAGE_SIZE) {
    for (const resident of [...arena().residents]) resident.moveOut();
    arena().rewind();
    if (allFit()) return;
  }
  const missing = footprintOf(storages.filter(({ base }) => base === null));
  throw new CLError('CL_MEM_OBJECT_ALLOCATION_FAILURE', `the host has no room for ${missing} more bytes`);
}
