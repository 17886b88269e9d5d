/** The buffer in which work-items leave their faults, on a target that cannot stop a launch. All of it is words. */
import type { Location } from './diagnostics';
import type { AccessKind, ArgumentRegion, ImageAccess, Region } from './ir/ir';

/** The buffer starts as zeros. The records follow the header. */
export const LogHeader = { bestRank: 0, count: 1, length: 4 } as const;

export const LogRecord = {
  /** One more than its index in `FaultTables.sites`. */
  site: 0,
  /** For a site without a location: the index of the user's call in `FaultTables.calls`. */
  call: 1,
  /** An offset; or a sampler, and the bits of up to three coordinates. */
  values: 2,
  globalId: 6,
  length: 9,
} as const;

/**
 * A work-item adds a record only if no lower one has yet. Work-items end in much the order of their ids, so there are
 * few. If more come than fit, the lowest is among those that are lost.
 */
export const MAX_RECORDS = 1024;
export const FAULT_LOG_SIZE = 4 * (LogHeader.length + MAX_RECORDS * LogRecord.length);

export type FaultSite = { readonly location: Location | null } & (
  | { readonly kind: AccessKind; readonly region: Region; readonly size: number }
  | (ImageAccess & { readonly region: ArgumentRegion })
);

/** What the numbers in a record stand for. */
export interface FaultTables {
  readonly sites: readonly FaultSite[];
  readonly calls: readonly Location[];
}
