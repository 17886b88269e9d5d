/** Marks the parameters of an entry point that C spells differently. The result has C's types and C's `length`. */

import type { BuildWork } from '../../frontend/commands/enqueue';
import { type HostData, isNull, type Nullable, type Size } from '../../frontend/decode/values';
import type { Queue } from '../../objects/queue/queue';
import { counted, firstItems, type Numbers, plainList, sized } from './pointers';

export type Untyped<Result> = (...args: unknown[]) => Result;

/** Lets typed arrays stand wherever a list of numbers may. */
type WithTypedLists<Args extends unknown[]> = {
  [At in keyof Args]: readonly number[] extends Args[At] ? Args[At] | Numbers : Args[At];
};

/** An origin or a region, which in C has three items. NULL is left for the entry point to refuse. */
export function triple(list: Numbers): readonly Size[] {
  return isNull(list) ? list : firstItems<Size>(3, list, 'an origin or region');
}

export function withTriples<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  ...positions: number[]
): (...args: WithTypedLists<Args>) => Result {
  return converting(entryPoint, positions, (list) => triple(list as Numbers));
}

/** A list of properties or sizes. */
export function withNumbers<Args extends unknown[], Result>(
  entryPoint: (...args: Args) => Result,
  position: number,
): (...args: WithTypedLists<Args>) => Result {
  return converting(entryPoint, [position], plainList);
}

/** The second parameter is a list, which in C has its count before it. */
export function withCount<First, Item, Rest extends unknown[], Result>(
  entryPoint: (first: First, list: Item[], ...rest: Rest) => Result,
  name: string,
): (first: First, count: Size, list: Nullable<readonly Item[]>, ...rest: Rest) => Result {
  const call = (first: First, count: Size, list: Nullable<readonly Item[]>, ...rest: Rest) =>
    entryPoint(first, counted(count, list, name), ...rest);
  return Object.defineProperty(call, 'length', { value: entryPoint.length + 1 });
}

/** The pattern of a fill, which in C has its size after it. */
export function withPatternSize<Target, Rest extends unknown[]>(
  build: BuildWork<[target: Target, pattern: HostData, ...Rest]>,
): BuildWork<[target: Target, pattern: HostData, patternSize: Size, ...Rest]> {
  const call = (queue: Queue, target: Target, pattern: HostData, patternSize: Size, ...rest: Rest) =>
    build(queue, target, sized(patternSize, pattern, 'pattern'), ...rest);
  return Object.defineProperty(call, 'length', { value: build.length + 1 });
}

export function converting<Result>(
  entryPoint: (...args: never) => Result,
  positions: readonly number[],
  convert: (value: unknown) => unknown,
): Untyped<Result> {
  const call = (...args: unknown[]) => {
    for (const position of positions) args[position] = convert(args[position]);
    return (entryPoint as Untyped<Result>)(...args);
  };
  return Object.defineProperty(call, 'length', { value: entryPoint.length });
}
