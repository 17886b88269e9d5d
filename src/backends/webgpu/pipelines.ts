import { createHash } from 'node:crypto';
import { CLError } from '../../common/error';
import type { Operations } from './operations';
import type { PipelineDescription } from './protocol';

const MAX_PIPELINES = 512;

/** Compiled code in the worker. Once evicted, it must be asked for again. */
export interface Pipeline {
  readonly id: number;
  evicted: boolean;
  lastUse: number;
}

/** The pipelines of all kernels, by content: building the same source again compiles nothing. */
export class Pipelines {
  evictions = 0;
  private readonly byDigest = new Map<string, Pipeline>();
  private lastId = 0;
  private uses = 0;

  constructor(private readonly operations: Operations) {}

  /** Compiles it unless it is there. `name` is for the error. */
  get(description: PipelineDescription, name: string): Pipeline {
    const digest = digestOf(description);
    let pipeline = this.byDigest.get(digest);
    if (!pipeline) {
      pipeline = { id: ++this.lastId, evicted: false, lastUse: 0 };
      const refusal = this.operations.tryCreatePipeline(pipeline.id, description);
      if (refusal !== null) throw new CLError('CL_OUT_OF_RESOURCES', `WebGPU refused ${name}: ${refusal}`);
      if (this.byDigest.size >= MAX_PIPELINES) this.evictOldest();
      this.byDigest.set(digest, pipeline);
    }
    this.markUsed(pipeline);
    return pipeline;
  }

  /** Returns whether it can still be used. */
  markUsed(pipeline: Pipeline): boolean {
    pipeline.lastUse = ++this.uses;
    return !pipeline.evicted;
  }

  private evictOldest(): void {
    const [digest, pipeline] = [...this.byDigest].reduce((a, b) => (b[1].lastUse < a[1].lastUse ? b : a));
    this.byDigest.delete(digest);
    pipeline.evicted = true;
    this.evictions++;
    this.operations.destroyPipeline(pipeline.id);
  }
}

function digestOf({ code, storage, parameters, constants }: PipelineDescription): string {
  const layout = JSON.stringify([code.length, storage, parameters, constants?.binding, constants?.uniform]);
  return createHash('sha256')
    .update(layout)
    .update(code)
    .update(constants?.bytes ?? '')
    .digest('base64');
}
