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

/** A constant, a number of the launch, or an operation on two earlier steps. */
export type Step =
  number | LaunchNumber | { readonly kind: TermOperation; readonly a: number; readonly b: number };

export interface Proof {
  readonly steps: readonly Step[];
  /** The step that must not be negative. */
  readonly condition: number;
  /** The step that bounds the operations of a work-item, roughly. */
  readonly work: number;
}

/** @returns The bound on the work, which may be Infinity; or null if the code is not right for this launch. */
export function workUnder({ steps, condition, work }: Proof, numbers: LaunchNumbers): number | null {
  const values: number[] = [];
  for (const step of steps) {
    if (typeof step === 'number') values.push(step);
    else
      values.push('a' in step ? TERM_OPERATIONS[step.kind](values[step.a]!, values[step.b]!) : numbers(step));
  }
  if (!(values[condition]! >= 0)) return null;
  return Number.isNaN(values[work]) ? Infinity : values[work]!;
}
