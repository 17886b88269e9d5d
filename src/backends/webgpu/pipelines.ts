import { CLError } from '../../common/error';
import { sha256 } from '../../host/digest';
import type { Operations } from './operations';
import type { PipelineDescription } from './protocol';

const MAX_PIPELINES = 512;
/**
 * How many pipelines of released programs are kept, in case the same source is built again. One takes 280 KiB on
 * lavapipe.
 */
const MAX_RETIRED = 16;

/** Compiled code in the worker. Once evicted, it must be asked for again. */
export interface Pipeline {
  readonly id: number;
  readonly digest: string;
  evicted: boolean;
  lastUse: number;
}

/** The pipelines of all kernels, by content: building the same source again compiles nothing. */
export class Pipelines {
  evictions = 0;
  private readonly byDigest = new Map<string, Pipeline>();
  /** Oldest first, each with the `lastUse` that it had when it was retired. */
  private readonly retired = new Map<Pipeline, number>();
  private lastId = 0;
  private uses = 0;

  constructor(private readonly operations: Operations) {}

  /** Compiles it unless it is there. `name` is for the error. */
  get(description: PipelineDescription, name: string): Pipeline {
    const digest = digestOf(description);
    let pipeline = this.byDigest.get(digest);
    if (!pipeline) {
      pipeline = { id: ++this.lastId, digest, evicted: false, lastUse: 0 };
      const refusal = this.operations.tryCreatePipeline(pipeline.id, description);
      if (refusal !== null) throw new CLError('CL_OUT_OF_RESOURCES', `WebGPU refused ${name}: ${refusal}`);
      this.evictRetired();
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

  /** For a pipeline that a released program used. Another program may use it too. */
  retire(pipeline: Pipeline): void {
    this.retired.delete(pipeline);
    if (!pipeline.evicted) this.retired.set(pipeline, pipeline.lastUse);
  }

  private evictRetired(): void {
    for (const [pipeline, lastUse] of this.retired) {
      if (this.retired.size <= MAX_RETIRED) return;
      if (pipeline.lastUse === lastUse) this.evict(pipeline);
      else this.retired.delete(pipeline);
    }
  }

  private evictOldest(): void {
    this.evict([...this.byDigest.values()].reduce((a, b) => (b.lastUse < a.lastUse ? b : a)));
  }

  private evict(pipeline: Pipeline): void {
    this.byDigest.delete(pipeline.digest);
    this.retired.delete(pipeline);
    pipeline.evicted = true;
    this.evictions++;
    this.operations.destroyPipeline(pipeline.id);
  }
}

function digestOf({ code, storage, parameters, constants }: PipelineDescription): string {
  const layout = JSON.stringify([code.length, storage, parameters, constants?.binding, constants?.uniform]);
  return sha256(layout, code, constants?.bytes ?? '');
}
