/** Host memory that a back end may go on using after `submit` has returned, in place of a copy. */
export interface Loan {
  /** Until the matching `drop`, the memory stays where it is, and nobody else touches it. */
  hold(): void;
  drop(): void;
}

/** By the `buffer` of a transfer's host memory. An entry lasts for one `submit`. */
export const loans = new WeakMap<ArrayBufferLike, Loan>();
