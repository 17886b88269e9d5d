/**
 * Rewrites memory accesses into the only kind that WGSL has: aligned 32-bit words.
 *
 * Needs:  resolved pointers, and no longs.
 * Leaves: no `copy` or `clear`, no access to the null region, and only loads and stores of i32, u32 or f32 lanes that
 *         are aligned to 4 or more. A store of one u8 or u16 that other work-items can reach stays, as it needs atomics.
 *         A misalignment that `alignment.ts` cannot see makes an access read or write the words below it.
 *
 *   x = bytes[i];   =>   x = (words[i / 4] >> (i % 4 * 8)) & 255;
 */

import { alignmentsIn, MAX_ALIGNMENT } from '../analysis/alignment';
import {
  apply,
  assign,
  bitcast,
  breakIf,
  compare,
  constant,
  convert,
  offset,
  placeOf,
  pointerTo,
  read,
  u32,
  withoutWrap,
} from '../ir/build';
import type {
  Block,
  Clear,
  Copy,
  Expr,
  IrFunction,
  Load,
  Local,
  Region,
  ScalarType,
  Statement,
  Store,
} from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { sizeOf } from '../ir/scalar';
import {
  forEachStatement,
  isMemoryStatement,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
  targetsOf,
} from '../ir/walk';

/** Longer copies become loops. */
const MAX_UNROLLED_STEPS = 16;

export const toWordAccesses: Pass = {
  name: 'word-accesses',
  isFor: ({ byteAccesses }) => !byteAccesses,
  removes: 'byte accesses',
  run: lowerAccesses,
};

function lowerAccesses(entry: IrFunction, { kernel }: PassContext): IrFunction {
  // A pointer that is loaded from memory may get a branch that writes a constant. That branch is dropped.
  const isWritable = (region: Region): boolean =>
    region.kind === 'argument'
      ? kernel.signature.parameters[region.index]!.kind !== 'value'
      : region.kind !== 'allocation' || region.space !== 'constant';
  const withFloats = regionsReadAsFloats(entry);
  const alignmentOf = alignmentsIn(reachableFrom(entry));
  const inWords = (statement: Statement): Statement | Block => {
    if (!isMemoryStatement(statement)) return statement;
    const { region } = placeOf(statement.pointer);
    if (region.kind === 'null' || (statement.kind !== 'load' && !isWritable(region))) {
      // A compare-exchange gives the expected value, as it does out of bounds, so that a loop which retries it ends.
      const expected =
        statement.kind === 'atomic' && statement.op === 'compareExchange' && statement.operands[0];
      return targetsOf(statement).map((target) => assign(target, expected || constant(target.type, 0)));
    }
    if (statement.kind === 'load') return loadWords(statement);
    return statement.kind === 'store' ? storeWords(statement) : statement;
  };
  return rewriteFunctions(entry, (fn) =>
    rewriteStatements(fn.body, (original) => {
      if (!isMemoryStatement(original)) return original;
      const statement = { ...original, align: alignmentOf(original) };
      if (statement.kind !== 'copy' && statement.kind !== 'clear') return inWords(statement);
      // Floats are cleared with float zeros, which the emitter keeps the driver from folding (see wgsl/floats.ts).
      const clearsFloats = statement.kind === 'clear' && withFloats.has(placeOf(statement.pointer).region);
      const steps = wordsFirst(statement).flatMap((part) => inSteps(part, clearsFloats ? 'f32' : 'u32'));
      return rewriteStatements(steps, inWords);
    }),
  );
}

function regionsReadAsFloats(entry: IrFunction): Set<Region> {
  const regions = new Set<Region>();
  for (const fn of reachableFrom(entry)) {
    forEachStatement(fn.body, (statement) => {
      if (statement.kind === 'load' && statement.targets[0]!.type === 'f32')
        regions.add(placeOf(statement.pointer).region);
    });
  }
  return regions;
}

const word = (name = 'word'): Local => ({ name, type: 'u32' });

/** A variable starts on a word whatever its type, so `char text[99] = {0}` is 24 words and 3 bytes. */
function wordsFirst(whole: Copy | Clear): (Copy | Clear)[] {
  if (whole.align < 4 || whole.size % 4 === 0) return [whole];
  const size = whole.size & ~3;
  const rest = { ...whole, pointer: offset(whole.pointer, u32(size)), size: whole.size - size };
  return [
    { ...whole, size },
    rest.kind === 'copy' ? { ...rest, source: offset(rest.source, u32(size)) } : rest,
  ];
}

function inSteps(statement: Copy | Clear, wordType: 'u32' | 'f32'): Block {
  const { size } = statement;
  let width = Math.min(statement.align, MAX_ALIGNMENT);
  while (size % width !== 0) width /= 2;
  const type = width < 4 ? unsignedOf(width) : wordType;
  const access = { align: width, volatile: false, location: null };
  const step = (at: Expr): Block => {
    const targets = Array.from({ length: width / sizeOf(type) }, (): Local => ({ name: 'copied', type }));
    const values = targets.map((target) => (statement.kind === 'copy' ? read(target) : constant(type, 0)));
    const store: Store = { kind: 'store', ...access, pointer: offset(statement.pointer, at), values };
    if (statement.kind === 'clear') return [store];
    return [{ kind: 'load', ...access, pointer: offset(statement.source, at), targets }, store];
  };

  const steps = size / width;
  if (steps <= MAX_UNROLLED_STEPS)
    return Array.from({ length: steps }, (_, at) => step(u32(at * width))).flat();
  const counter = word('step');
  const done = apply('not', compare('lt', read(counter), u32(steps)));
  return [
    assign(counter, u32(0)),
    {
      kind: 'loop',
      body: [breakIf(done), ...step(withoutWrap('mul', read(counter), u32(width)))],
      continuing: [assign(counter, apply('add', read(counter), u32(1)))],
      exitIf: null,
    },
  ];
}

/** A run of bytes within an access, held in the low end of a u32. */
interface Piece {
  readonly start: number;
  readonly size: number;
  readonly value: Expr;
}

const unsignedOf = (size: number): ScalarType => (size === 1 ? 'u8' : 'u16');
const maskOf = (size: number): Expr => u32(2 ** (8 * size) - 1);

/** The bytes from `start` on, gathered from the pieces that hold them. */
function gather(pieces: readonly Piece[], start: number, size: number): Expr {
  return pieces
    .filter((piece) => piece.start < start + size && start < piece.start + piece.size)
    .map((piece) => {
      const moved = apply(
        piece.start < start ? 'shr' : 'shl',
        piece.value,
        u32(8 * Math.abs(piece.start - start)),
      );
      return piece.start + piece.size > start + size ? apply('and', moved, maskOf(size)) : moved;
    })
    .reduce((low, high) => apply('or', low, high));
}

/** Where the byte at `start` of an access lies: a pointer to its word, and its position there in bits. */
function locate({ pointer, align }: Load | Store, start: number): { pointer: Expr; shift: Expr } {
  if (align >= 4) return { pointer: offset(pointer, u32(start & ~3)), shift: u32(8 * (start & 3)) };
  const { region, bytes } = placeOf(offset(pointer, u32(start)));
  return {
    pointer: offset(pointerTo(region), apply('and', bytes, u32(~3))),
    shift: apply('shl', apply('and', bytes, u32(3)), u32(3)),
  };
}

function loadWords(load: Load): Block {
  const { type } = load.targets[0]!;
  if (sizeOf(type) === 4 && load.align >= 4) return [load];
  const unit = Math.min(load.align, 4);
  const words = Array.from({ length: Math.ceil((sizeOf(type) * load.targets.length) / unit) }, () => word());
  const loads: Block =
    unit === 4
      ? [{ ...load, targets: words }]
      : words.map((target, at) => ({
          ...load,
          pointer: locate(load, at * unit).pointer,
          align: 4,
          targets: [target],
        }));
  const parts = words.map(() => word());
  const extractions = words.map((whole, at) =>
    assign(parts[at]!, apply('and', apply('shr', read(whole), locate(load, at * unit).shift), maskOf(unit))),
  );
  const pieces = parts.map((part, at) => ({ start: at * unit, size: unit, value: read(part) }));

  const laneAt = (start: number): Expr => {
    const bits = gather(pieces, start, sizeOf(type));
    return type === 'f32' ? bitcast(type, bits) : convert(type, bits);
  };
  return [
    ...loads,
    ...extractions,
    ...load.targets.map((target, lane) => assign(target, laneAt(lane * sizeOf(type)))),
  ];
}

function pieceOf(value: Expr, start: number): Piece {
  const size = sizeOf(value.type);
  return {
    start,
    size,
    value: size === 4 ? bitcast('u32', value) : convert('u32', convert(unsignedOf(size), value)),
  };
}

function storeWords(store: Store): Block {
  const { type } = store.values[0]!;
  if (sizeOf(type) === 4 && store.align >= 4) return [store];
  const lanes = store.values.map((): Local => ({ name: 'stored', type }));
  const pieces = lanes.map((lane, at) => pieceOf(read(lane), at * sizeOf(type)));
  const [size, unit] = [sizeOf(type) * lanes.length, Math.min(store.align, 4)];
  const words = unit === 4 ? Math.floor(size / 4) : 0;

  const output = lanes.map((lane, at) => assign(lane, store.values[at]!));
  if (words > 0)
    output.push({ ...store, values: Array.from({ length: words }, (_, at) => gather(pieces, 4 * at, 4)) });
  for (let start = 4 * words; start < size; ) {
    const length = Math.min(unit, size - start, 2);
    output.push(...storePart(store, { start, size: length, value: gather(pieces, start, length) }));
    start += length;
  }
  return output;
}

function storePart(store: Store, { start, size, value }: Piece): Block {
  const { region } = placeOf(store.pointer);
  if (region.kind !== 'allocation' || region.space !== 'private') {
    const values = [convert(unsignedOf(size), value)];
    return [{ ...store, pointer: offset(store.pointer, u32(start)), align: size, values }];
  }
  const { pointer, shift } = locate(store, start);
  const access = { pointer, align: 4, volatile: false, location: null };
  const old = word();
  const others = apply('and', read(old), apply('not', apply('shl', maskOf(size), shift)));
  return [
    { kind: 'load', ...access, targets: [old] },
    { kind: 'store', ...access, values: [apply('or', others, apply('shl', value, shift))] },
  ];
}
