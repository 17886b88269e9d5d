import type { Diagnostics, Location } from '../../../diagnostics';

/** What the warnings need of the checker. */
export interface Reporter {
  readonly diagnostics: Diagnostics;
  readonly inLibrary: boolean;
  warnIfReachable(location: Location, message: string): void;
}
