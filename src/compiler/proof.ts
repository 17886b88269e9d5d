/**
 * What a kernel's code relies on in place of the checks that were proved away, as arithmetic on the numbers of a launch.
 * A back end works it out for each launch, which costs less than one work-item.
 */
import type { Dimension, ImageProperty, ScalarType } from './ir/ir';

export type LaunchNumber =
  | { readonly kind: 'argument'; readonly index: number; readonly offset: number; readonly type: ScalarType }
  | { readonly kind: 'size' | 'writable'; readonly index: number }
  | { readonly kind: 'image'; readonly index: number; readonly property: ImageProperty }
  | {
      readonly kind: 'launch';
      readonly value: 'globalSize' | 'enqueuedLocalSize' | 'numGroups' | 'globalOffset' | 'workDim';
      readonly dimension: Dimension;
    };

export type LaunchNumbers = (number: LaunchNumber) => number;

/** NaN stands for "no bound", and every operation passes it on. */
export const TERM_OPERATIONS = {
  add: (a: number, b: number) => a + b,
  mul: (a: number, b: number) => a * b,
  min: Math.min,
  max: Math.max,
  floorDiv: (a: number, b: number) => Math.floor(a / b),
  /** `a`, provided that `b` is not negative. */
  given: (a: number, b: number) => (b >= 0 ? a : Number.NaN),
} as const;

export type TermOperation = keyof typeof TERM_OPERATIONS;

/** An operation on two earlier values. They are numbered through the launch's numbers, the constants and the steps. */
export interface Step {
  readonly operation: TermOperation;
  readonly a: number;
  readonly b: number;
}

export interface Proof {
  readonly numbers: readonly LaunchNumber[];
  readonly constants: readonly number[];
  readonly steps: readonly Step[];
  /** The value that must not be negative. */
  readonly condition: number;
  /** The value that bounds the operations of a work-item, roughly. */
  readonly work: number;
}

export class ProofCheck {
  private readonly values: Float64Array;
  private isCurrent = false;

  constructor(private readonly proof: Proof) {
    const { numbers, constants, steps } = proof;
    this.values = new Float64Array(numbers.length + constants.length + steps.length);
    this.values.set(constants, numbers.length);
  }

  /** @returns The bound on the work, which may be Infinity; or null if the code is not right for this launch. */
  workUnder(numberFor: LaunchNumbers): number | null {
    const { values } = this;
    const { numbers, steps, condition, work } = this.proof;
    // Most launches are like the last.
    for (let at = 0; at < numbers.length; at++) {
      const value = numberFor(numbers[at]!);
      this.isCurrent &&= value === values[at];
      values[at] = value;
    }
    if (!this.isCurrent) {
      let at = values.length - steps.length;
      for (const { operation, a, b } of steps)
        values[at++] = TERM_OPERATIONS[operation](values[a]!, values[b]!);
      this.isCurrent = true;
    }
    if (!(values[condition]! >= 0)) return null;
    return Number.isNaN(values[work]) ? Infinity : values[work]!;
  }
}
