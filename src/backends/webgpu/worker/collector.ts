/** Dawn frees a pipeline only when its wrapper is collected, and this thread's heap is too small for V8 to see a need. */
import { requestCollection } from '../../../host/garbage-collector';

const PIPELINES_PER_COLLECTION = 8;

let dropped = 0;

export function noteDroppedPipeline(): void {
  if (++dropped % PIPELINES_PER_COLLECTION === 0) requestCollection();
}
