/** Dawn frees a pipeline only when its wrapper is collected, and this thread's heap is too small for V8 to see a need. */
import type { Session } from 'node:inspector';

const PIPELINES_PER_COLLECTION = 8;

let dropped = 0;
let inspector: Session | undefined;

export function noteDroppedPipeline(): void {
  if (++dropped % PIPELINES_PER_COLLECTION !== 0) return;
  try {
    // The one way to ask for a collection that needs no flag, and opens no port.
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
