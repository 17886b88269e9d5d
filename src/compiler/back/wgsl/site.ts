/**
 * The elements that one access touches, and the conditions under which it may write them.
 *
 * WebGPU keeps a write inside its array, but may move it onto the last element, and knows nothing of sub-buffers. So each
 * write is tested here, and dropped if it is outside its region, unless the adapter is known to do just that.
 */
import { apply, placeOf, u32 } from '../../ir/build';
import type { Expr, MemoryStatement } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { saturatedAccess } from '../../legalise/saturate';
import { type Element, plainElement, splitElement } from './elements';
import { expression } from './expressions';
import { behindGate, noteArrival } from './fences';
import { bare } from './scalars';
import type { Shader } from './shader';
import type { Place, Storage } from './storage';

const signed = (constant: Expr & { kind: 'constant' }): number => Number(constant.value) | 0;

/** `bytes / size` without a shift, where the offset is visibly a sum of indices times strides. */
function divideExactly(bytes: Expr, size: number): Expr | undefined {
  if (bytes.kind === 'constant') return signed(bytes) % size === 0 ? u32(signed(bytes) / size) : undefined;
  if (bytes.kind !== 'op' || !bytes.noWrap) return undefined;
  const [a, b] = bytes.operands as [Expr, Expr];
  if (bytes.op === 'mul') {
    const factor = divideExactly(b, size);
    return factor && apply('mul', a, factor);
  }
  const [left, right] = [divideExactly(a, size), divideExactly(b, size)];
  return left && right && apply(bytes.op, left, right);
}

function divide(bytes: Expr, size: number): Expr {
  // The shift drops the very bits that a sub-word access masks off.
  const isMasked =
    isOp(bytes, 'and') && bytes.operands[1]!.kind === 'constant' && bytes.operands[1]!.value === ~3 >>> 0;
  return (
    divideExactly(bytes, size) ?? apply('shr', isMasked ? bytes.operands[0]! : bytes, u32(Math.log2(size)))
  );
}

const inUnits = (bytes: number | string, unit: number): string =>
  typeof bytes === 'number' ? `${Math.ceil(bytes / unit)}u` : unit === 1 ? bytes : `${bytes} / ${unit}u`;

export class Site {
  readonly storage: Storage;
  readonly lines: string[] = [];
  private readonly place: Place;
  private readonly bytes: Expr;
  private readonly isLeftToAdapter: boolean;
  private readonly firstPositions = new Map<number, string>();

  constructor(
    access: MemoryStatement,
    private readonly shader: Shader,
  ) {
    const { region, bytes } = placeOf(access.pointer);
    this.place = shader.storage.placeOf(region);
    this.storage = this.place.storage;
    const { bound, neighbours } = this.place;
    // What an atomic gives must be ours to choose, so that a loop which retries it ends.
    this.isLeftToAdapter = bound === 'array' && shader.variant.dropsStrayWrites && access.kind === 'store';
    const unit = 4 * this.storage.width;
    // An adapter may multiply the index by the element's size before it tests it.
    const isExact = !neighbours && !this.isLeftToAdapter && divideExactly(bytes, unit) !== undefined;
    this.bytes =
      access.kind === 'load' || bound === 'unchecked' ? bytes : saturatedAccess(bytes, isExact ? unit : 1);
  }

  /** The element that lies `step` elements into an access that starts on one. */
  element(step: number, steps: number): Element {
    const { width, fenced } = this.storage;
    const index = this.index(4 * width, step, steps);
    return this.elementAt(bare(fenced ? behindGate(index) : index));
  }

  /** The first element, for several uses. */
  namedElement(hint: string): Element {
    const element = this.element(0, 1);
    return this.storage.split
      ? element
      : plainElement(element.value(), this.named(hint, `&${element.value()}`));
  }

  /** The word `step` words into the access. Unless the array is atomic, it can also be assigned to. */
  word(step: number, steps: number): string {
    const { width, atomic } = this.storage;
    if (atomic) return this.awaited(this.element(step, steps).atomic('Load'));
    if (width === 1) return this.element(step, steps).value();
    const index = this.index(4, step, Number.POSITIVE_INFINITY);
    return `${this.elementAt(`${index} / ${width}u`).value()}[${index} % ${width}u]`;
  }

  /**
   * The lines, to be run only if the write is in bounds.
   * @param size The bytes of one write: an element, or a part of one.
   */
  guarded(size: number, step: number, write: () => string[]): string[] {
    const test = this.boundsTest(size, step);
    if (test === false) return [];
    const lines = write();
    if (test === true) return lines;
    const head = `if ${test} {`;
    return lines.length === 1 ? [`${head} ${lines[0]} }`] : [head, ...lines.map((line) => `  ${line}`), '}'];
  }

  named(hint: string, code: string): string {
    const name = this.shader.names.fresh(hint);
    this.lines.push(`let ${name} = ${bare(code)};`);
    return name;
  }

  /** What stands for the value of an atomic operation, once any fence knows of it. */
  private awaited(operation: string): string {
    if (!this.storage.fenced) return operation;
    const value = this.named('old', operation);
    this.lines.push(noteArrival(value));
    return value;
  }

  private elementAt(index: string): Element {
    const { storage } = this;
    return storage.split
      ? splitElement(storage, index, this.shader.helpers)
      : plainElement(`${storage.name}[${index}]`);
  }

  /** WGSL, unless the outcome is known. */
  private boundsTest(size: number, step: number): string | boolean {
    const { bound, neighbours } = this.place;
    if (bound === 'unchecked' || this.isLeftToAdapter) return true;
    if (typeof bound === 'number' && this.bytes.kind === 'constant')
      return Number(this.bytes.value) + step * size < bound;

    const { name, width } = this.storage;
    const below = (place: Place): string => {
      const unit = place.bound === 'array' ? 4 * width : size;
      const position = this.position(unit, step, Number.POSITIVE_INFINITY);
      if (place.bound === 'array') return `${position} < arrayLength(&${name})`;
      const own = neighbours && place.start !== 0 ? `${position} - ${inUnits(place.start, unit)}` : position;
      return `${own} < ${inUnits(typeof place.bound === 'function' ? place.bound() : place.bound, unit)}`;
    };
    return (neighbours ?? [this.place]).map(below).join(' || ');
  }

  /** In units, from the start of the region; or of the array, if the access may be meant for a neighbour. */
  private position(unit: number, step: number, steps: number): string {
    const { start, neighbours } = this.place;
    if (!this.firstPositions.has(unit)) {
      const first = divide(this.bytes, unit);
      const code = neighbours
        ? `((${expression(this.bytes, this.shader)} + ${inUnits(start, 1)}) / ${unit}u)`
        : expression(first, this.shader);
      const isCheap = !neighbours && first.kind !== 'op';
      this.firstPositions.set(unit, steps > 1 && !isCheap ? this.named('index', code) : code);
    }
    return step > 0 ? `(${this.firstPositions.get(unit)} + ${step}u)` : this.firstPositions.get(unit)!;
  }

  private index(unit: number, step: number, steps: number): string {
    const { start, neighbours, interleaved } = this.place;
    const first = divide(this.bytes, unit);
    let index: string;
    if (first.kind === 'constant' && !neighbours) {
      // WGSL refuses a literal index out of range, even in code that never runs.
      const { length, width } = this.storage;
      const last = length ? (4 * length * width) / unit - 1 : 2 ** 31 / unit;
      const fixed = Number(first.value) + step + (typeof start === 'number' ? start / unit : 0);
      index = `${Math.min(fixed, last)}u`;
      if (typeof start === 'string') index = `(${index} + ${inUnits(start, unit)})`;
    } else {
      index = this.position(unit, step, steps);
      if (start !== 0 && !neighbours) index = `(${index} + ${inUnits(start, unit)})`;
    }
    return interleaved ? interleaved(index) : index;
  }
}
