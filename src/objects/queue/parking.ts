/**
 * The C driver serves all threads of a program on this one. A blocking call must not stop it, if another thread could
 * be needed or kept waiting. Such a call is parked: it returns at once, and the driver answers when a promise settles.
 */
export interface Parking {
  /** Whether even a wait that will end by itself is parked. */
  readonly isPreferred: boolean;
  /** For the running call. A rejection is its refusal. */
  park(wait: Promise<void>): void;
  /** Runs if the wait that the running call has parked is refused. */
  onRefusal(undo: () => void): void;
}

export const parking: { current: Parking | null } = { current: null };

/** Where to park a wait, or null if the call should block. */
export function parkingFor(awaitsUserEvent: boolean): Parking | null {
  const { current } = parking;
  return current && (awaitsUserEvent || current.isPreferred) ? current : null;
}
