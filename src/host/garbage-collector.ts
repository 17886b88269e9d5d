import type { Session } from 'node:inspector';

let inspector: Session | undefined;

/** Asks V8 for a full collection on this thread. The inspector is the one way that needs no flag and opens no port. */
export function requestCollection(): void {
  try {
    inspector ??= connect();
    inspector.post('HeapProfiler.collectGarbage');
  } catch {
    // Node was built without its inspector, or may not use it. The memory then comes back later.
  }
}

function connect(): Session {
  const session = new (require('node:inspector') as typeof import('node:inspector')).Session();
  session.connect();
  return session;
}
