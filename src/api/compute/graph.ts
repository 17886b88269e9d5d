import { mismatch } from './checks';
import { refusal } from './errors';
import type { GraphBody } from './graph-body';
import type { Plan } from './plan';
import type { Step } from './step';

/** A recorded command group, for `dependsOn` in the same graph. */
export class GraphNode {
  readonly #graph: GraphBody;

  /** @internal */
  constructor(graph: GraphBody) {
    this.#graph = graph;
  }

  /** @internal */
  isIn(graph: GraphBody): boolean {
    return this.#graph === graph;
  }

  /** @internal Awaiting a node would otherwise go on at once, as if its command had run. */
  // biome-ignore lint/suspicious/noThenProperty: see above
  then(): never {
    throw refusal('a node of a graph cannot be awaited: await a replay of the graph', 'CL_INVALID_OPERATION');
  }
}

/** A finalized recording, for `replay`. */
export class Graph implements Disposable {
  #body: GraphBody | null;

  /** @internal Takes over a reference. */
  constructor(body: GraphBody) {
    this.#body = body;
  }

  /** @internal */
  get body(): GraphBody {
    if (this.#body) return this.#body;
    throw refusal('the graph has been disposed', 'CL_INVALID_OPERATION');
  }

  /** Submitted replays, and graphs that nest this one, still work. Disposing twice does nothing. */
  dispose(): void {
    this.#body?.release();
    this.#body = null;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** @internal */
export function replaySteps(plan: Plan, graph: Graph): Step[] {
  if (!(graph instanceof Graph)) throw mismatch('graph', "the result of a recorder's finalize()", graph);
  const { body } = graph;
  if (body.contextState.context !== plan.contextState.context)
    throw refusal('graph belongs to another context', 'CL_INVALID_CONTEXT');
  if (body.contextState.device !== plan.contextState.device)
    throw refusal('graph belongs to another device', 'CL_INVALID_DEVICE');
  plan.accesses.push(() => body.currentAccesses());
  return [{ keeps: [body], run: (run) => body.run(run) }];
}
