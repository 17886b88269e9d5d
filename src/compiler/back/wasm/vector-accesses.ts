/**
 * Loads and stores at a different address for each lane. They move vectors of words: the first word of each lane's
 * bytes, then the second, and so on.
 */
import type { Expr, Load, Region, ScalarType, Store } from '../../ir/ir';
import { isSigned, sizeOf } from '../../ir/scalar';
import { addressOf, isGroupMemory, plainPlaceOf, startOf } from './addresses';
import { type Address, type Code, i32, memory, op, past, set, Variable, when } from './code';
import { OVERREACH } from './interface';
import {
  ALL_BITS,
  bitsOf,
  blend,
  EACH_LANE,
  fromWords,
  highWords,
  LANES,
  laneOf,
  lowWords,
  pinned,
  repeated,
  shuffle,
  type Vector,
} from './lanes';
import type { Values } from './values';

/** The sizes for which the bytes of consecutive lanes are moved together. */
const RUN_SIZES = [1, 2, 4, 8];

interface Ways {
  /** Each lane's bytes follow those of the last. */
  inRun(first: Address): void;
  apart(places: readonly Address[]): void;
}

/** The address of each lane. That of an idle lane is safe to read, if `reads`. */
export function placesOf(values: Values, region: Region, bytes: Expr, reads: boolean): Address[] {
  const { stride, isExact } = values.tables.divergence.shapeOf(bytes);
  if (!isExact || stride! < 0 || LANES * stride! > OVERREACH)
    return scattered(values, region, values.vector(bytes), reads);
  const first = addressOf(values, region, bytes);
  return EACH_LANE.map((lane) => past(first, lane * stride!));
}

function scattered(values: Values, region: Region, offsets: Code, reads: boolean): Address[] {
  const { address, offset } = startOf(values, region);
  const safe = [values.pin('v128', reads && values.mask ? op('v128.and', offsets, values.mask) : offsets)];
  return EACH_LANE.map((lane) => ({
    address: values.pin('i32', op('i32.add', address, laneOf('u32', safe, lane))),
    offset,
  }));
}

function reach(values: Values, { pointer, kind }: Load | Store, size: number, ways: Ways): void {
  const { region, bytes } = plainPlaceOf(values, pointer);
  const { stride, isExact } = values.tables.divergence.shapeOf(bytes);
  if (stride !== size || !RUN_SIZES.includes(size))
    ways.apart(placesOf(values, region, bytes, kind === 'load'));
  else if (isExact) ways.inRun(addressOf(values, region, bytes));
  else {
    const offsets = values.pin('v128', values.vector(bytes));
    const first = values.pin('i32', laneOf('u32', [offsets], 0));
    const { address, offset } = startOf(values, region);
    const isRun = op('i32x4.all_true', op('i32x4.eq', offsets, values.series(first, size)));
    const inRun = values.nested(() =>
      ways.inRun({ address: values.pin('i32', op('i32.add', address, first)), offset }),
    );
    const apart = values.nested(() => ways.apart(scattered(values, region, offsets, kind === 'load')));
    values.emit(when(isRun, inRun, apart));
  }
}

function transposed(values: Values, rows: readonly Code[]): Code[] {
  const [a, b, c, d] = pinned(values, rows) as [Code, Code, Code, Code];
  const [front, back] = [fromWords(values, a, b), fromWords(values, c, d)].map((each) =>
    pinned(values, each),
  );
  return [0, 1].flatMap((half) => [
    shuffle(front![half]!, back![half]!, [0, 1, 4, 5]),
    shuffle(front![half]!, back![half]!, [2, 3, 6, 7]),
  ]);
}

/** @returns A vector for each target. */
export function loadLanes(values: Values, load: Load): Vector[] {
  const { type } = load.targets[0]!;
  const size = sizeOf(type) * load.targets.length;
  // One long or double stays in the two vectors that it is read as.
  const isOneWide = sizeOf(type) === 8 && size === 8;
  const loaded = Array.from({ length: Math.ceil(size / 4) }, () => new Variable('v128'));
  const take = (parts: readonly Code[], first = 0): void => {
    for (const [at, part] of parts.entries())
      if (loaded[first + at]) values.emit(set(loaded[first + at]!, part));
  };
  const takePairs = (pairs: Vector, first = 0): void => {
    const held = pinned(values, pairs);
    take(isOneWide ? held : [lowWords(held), highWords(held)], first);
  };
  const gather = (bits: number, [first, ...rest]: readonly Address[]): Code =>
    rest.reduce(
      (part: Code, place, at) => [memory(`v128.load${bits}_lane`, place, part), at + 1],
      memory(`v128.load${bits}_zero`, first!),
    );

  reach(values, load, size, {
    inRun(first) {
      const widened = (shorts: Code): Code => op('i32x4.extend_low_i16x8_u', shorts);
      if (size === 8) takePairs([memory('v128.load', first), memory('v128.load', past(first, 16))]);
      else if (size === 4) take([memory('v128.load', first)]);
      else if (size === 2) take([widened(memory('v128.load64_zero', first))]);
      else take([widened(op('i16x8.extend_low_i8x16_u', memory('v128.load32_zero', first)))]);
    },
    apart(places) {
      for (let word = 0; word < loaded.length; word += 4) {
        const here = places.map((place) => past(place, 4 * word));
        const left = loaded.length - word;
        if (left === 1) take([gather(32, here)], word);
        else if (left === 2) takePairs([gather(64, here.slice(0, 2)), gather(64, here.slice(2))], word);
        else {
          const rows = here.map((place) => memory('v128.load', place));
          take(transposed(values, rows), word);
        }
      }
    },
  });
  return isOneWide ? [loaded] : load.targets.map((_, at) => unpack(values, type, loaded, at));
}

function unpack(values: Values, type: ScalarType, words: readonly Code[], at: number): Vector {
  if (sizeOf(type) === 8) return fromWords(values, words[2 * at]!, words[2 * at + 1]!);
  const bits = 8 * sizeOf(type);
  const [word, shift] = [words[(at * bits) >> 5]!, (at * bits) & 31];
  if (bits === 32) return [word];
  if (isSigned(type))
    return [op('i32x4.shr_s', op('i32x4.shl', word, i32(32 - bits - shift)), i32(32 - bits))];
  const lowered = shift ? op('i32x4.shr_u', word, i32(shift)) : word;
  return [op('v128.and', lowered, repeated(values, 'u32', 2 ** bits - 1))];
}

function pack(values: Values, type: ScalarType, scalars: readonly Vector[]): readonly Code[] {
  if (sizeOf(type) === 8) return scalars.flatMap((each) => [lowWords(each), highWords(each)]);
  if (sizeOf(type) === 4 || scalars.length === 1) return scalars.flat();
  const bits = 8 * sizeOf(type);
  const words: Code[] = [];
  for (const [at, scalar] of scalars.entries()) {
    const own = isSigned(type) ? op('v128.and', scalar, repeated(values, 'u32', 2 ** bits - 1)) : scalar;
    const [word, shift] = [(at * bits) >> 5, (at * bits) & 31];
    words[word] = shift ? op('v128.or', words[word]!, op('i32x4.shl', own, i32(shift))) : own;
  }
  return words;
}

/** Emits each lane's code, for the lanes that are active. */
export function forActiveLanes(values: Values, write: (lane: number) => void): void {
  const bits = values.mask && values.pin('i32', bitsOf(values.mask));
  for (const lane of EACH_LANE) {
    const code = values.nested(() => write(lane));
    values.emit(bits ? when(op('i32.and', bits, i32(1 << lane)), code) : code);
  }
}

export function storeLanes(values: Values, store: Store): void {
  const { type } = store.values[0]!;
  const size = sizeOf(type) * store.values.length;
  const scalars = store.values.map((value) => pinned(values, values.vector(value)));
  const words = pinned(values, pack(values, type, scalars));
  const pairs = (word: number): Vector =>
    sizeOf(type) === 8
      ? scalars[word / 2]!
      : pinned(values, fromWords(values, words[word]!, words[word + 1]!));

  const apart = (places: readonly Address[]): void => {
    const pieces: ((lane: number) => Code)[] = [];
    for (let done = 0; done < size; ) {
      const [start, word] = [done, done >> 2];
      const length = Math.min(16, 2 ** Math.floor(Math.log2(size - done)));
      const parts =
        length === 16
          ? pinned(values, transposed(values, words.slice(word, word + 4)))
          : length === 8
            ? pairs(word)
            : [words[word]!];
      pieces.push((lane) => {
        const place = past(places[lane]!, start);
        if (length === 16) return memory('v128.store', place, parts[lane]!);
        if (length === 8) return [memory('v128.store64_lane', place, parts[lane >> 1]!), lane & 1];
        return [memory(`v128.store${8 * length}_lane`, place, parts[0]!), (4 * lane + (start & 3)) / length];
      });
      done += length;
    }
    forActiveLanes(values, (lane) => values.emit(pieces.map((piece) => piece(lane))));
  };

  const inRun = (first: Address): void => {
    const { mask } = values;
    const parts = size === 8 ? pairs(0) : words;
    const places = parts.map((_, part) => past(first, 16 * part));
    const whole = (vector: Vector): Code => {
      if (size >= 4) return vector.map((part, at) => memory('v128.store', places[at]!, part));
      const lowest = EACH_LANE.map((lane) => (4 * lane) / size);
      return [memory(`v128.store${32 * size}_lane`, first, shuffle(vector, vector, lowest, size)), 0];
    };
    if (!mask) values.emit(whole(parts));
    else if (size >= 4 && isGroupMemory(values, plainPlaceOf(values, store.pointer).region)) {
      // No other thread sees this memory, so the idle lanes can get back what they had.
      const old = places.map((place) => values.pin('v128', memory('v128.load', place)));
      values.emit(whole(blend(values, mask, parts, old)));
    } else {
      const singly = values.nested(() => apart(EACH_LANE.map((lane) => past(first, lane * size))));
      values.emit(when(op('i32.eq', bitsOf(mask), i32(ALL_BITS)), whole(parts), singly));
    }
  };

  reach(values, store, size, { inRun, apart });
}
