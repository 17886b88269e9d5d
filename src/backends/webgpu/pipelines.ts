import { CLError } from '../../common/error';
import { sha256 } from '../../host/digest';
import type { Connection } from './connection';
import type { Operations } from './operations';
import type { PipelineDescription } from './protocol';
import type { Request, Requests } from './requests';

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
  /** Of one that is compiled aside. */
  isRefused?: boolean;
  /** Until it is known to have compiled. */
  request: Request | null;
}

/** The pipelines of all kernels, by content: building the same source again compiles nothing. */
export class Pipelines {
  evictions = 0;
  private readonly byDigest = new Map<string, Pipeline>();
  /** Oldest first, each with the `lastUse` that it had when it was retired. */
  private readonly retired = new Map<Pipeline, number>();
  /** By id, those that are compiled aside and have yet to be heard of. */
  private readonly awaited = new Map<number, Pipeline>();
  private lastId = 0;
  private uses = 0;

  constructor(
    private readonly connection: Connection,
    private readonly operations: Operations,
    private readonly requests: Requests,
  ) {
    connection.listeners.compiled = ({ pipeline, succeeded }) => {
      this.awaited.get(pipeline)!.isRefused = !succeeded;
      this.awaited.delete(pipeline);
    };
  }

  /** Has it compiled unless it is there. Code that `mayFail` needs `requireCompiled` before it is dispatched. */
  get(description: PipelineDescription, mayFail: boolean): Pipeline {
    return this.findOrCreate(digestOf(description), (pipeline) => {
      this.operations.createPipeline(pipeline.id, description, mayFail);
      if (mayFail) pipeline.request = this.requests.add();
    });
  }

  /** For code that nobody waits for. Null if `get` has been asked for the same, so that there is nothing to gain. */
  getAside(description: PipelineDescription): Pipeline | null {
    const digest = digestOf(description);
    if (this.byDigest.has(digest)) return null;
    return this.findOrCreate(`${digest} aside`, (pipeline) => {
      this.awaited.set(pipeline.id, pipeline);
      this.operations.createPipelineAside(pipeline.id, description);
    });
  }

  /** Undefined while the driver is at it, unless the caller `waits`. */
  isCompiledAside(pipeline: Pipeline, waits: boolean): boolean | undefined {
    const isHeardOf = (): boolean => pipeline.isRefused !== undefined;
    if (!isHeardOf()) this.connection.receiveMessages();
    if (waits && !isHeardOf()) {
      this.connection.waitUntil(() => {
        this.connection.receiveMessages();
        return isHeardOf();
      });
    }
    return isHeardOf() ? !pipeline.isRefused : undefined;
  }

  /** @param mayDefer If so, it throws `NotReady` rather than wait for the driver. */
  requireCompiled(pipeline: Pipeline, kernelName: string, mayDefer: boolean): void {
    const refusal = pipeline.request?.answer(mayDefer) ?? null;
    pipeline.request = null;
    if (refusal === null) return;
    this.evict(pipeline);
    throw new CLError('CL_OUT_OF_RESOURCES', `WebGPU refused the code of kernel "${kernelName}": ${refusal}`);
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

  private findOrCreate(digest: string, create: (pipeline: Pipeline) => void): Pipeline {
    let pipeline = this.byDigest.get(digest);
    if (!pipeline) {
      pipeline = { id: ++this.lastId, digest, evicted: false, lastUse: 0, request: null };
      create(pipeline);
      this.evictRetired();
      if (this.byDigest.size >= MAX_PIPELINES) this.evictOldest();
      this.byDigest.set(digest, pipeline);
    }
    this.markUsed(pipeline);
    return pipeline;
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
