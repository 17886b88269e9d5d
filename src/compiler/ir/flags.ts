/** The bits that join the fences in a barrier's flags. */

/** See `Barrier.forSubGroups`. */
export const IDLE = 8;

/** What `legalise/barriers.ts` tells a back end, and what that answers in a work-item's word of the stops. */
export const Meeting = {
  /** Each work-item's own flags are in the stops. */
  published: 16,
  forSubGroups: 32,
  /** No barrier, but the end of the kernel. */
  end: 64,
  /** The work-item must do nothing more. */
  halted: 128,
} as const;
