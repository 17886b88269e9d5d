/**
 * What a kernel's code assumes of a launch, so that it can compute a `size_t` in 32 bits: that a polynomial in the
 * launch's sizes and integer arguments stays below 2^31. A back end checks that at each launch.
 */
import type { Expr } from './ir/ir';

export type SizeInput = Expr & { kind: 'launch' | 'argument' };

/** The most that an input is in one launch, or Infinity if it is negative. */
export type Sizes = (input: SizeInput) => number;

/** A sum of products. */
export type SizeBound = readonly { readonly coefficient: number; readonly inputs: readonly SizeInput[] }[];

export const SIZE_LIMIT = 2 ** 31;

export function holdsFor(bound: SizeBound, sizes: Sizes): boolean {
  let sum = 0;
  for (const { coefficient, inputs } of bound) {
    let product = coefficient;
    for (const input of inputs) product *= sizes(input);
    sum += product;
  }
  return sum < SIZE_LIMIT;
}
