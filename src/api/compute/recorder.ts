import type { QueueHandle } from '../../objects/handle';
import { refusal } from './errors';
import { Graph, GraphNode } from './graph';
import { GraphBody } from './graph-body';
import { Parameter } from './parameter';
import { Plan } from './plan';
import { ScratchPool } from './scratch';
import type { ContextState } from './step';
import { Submitter } from './submitter';

/** Takes submissions as a queue does, and runs none of them. Each is checked, and its kernel's arguments read, at once. */
export class GraphRecorder extends Submitter<GraphNode> {
  readonly #queue: { readonly handle: QueueHandle };
  readonly #pool = new ScratchPool();
  #body: GraphBody | null;

  /** @internal */
  constructor(contextState: ContextState, queue: { readonly handle: QueueHandle }) {
    super();
    this.#queue = queue;
    this.#body = new GraphBody(contextState);
  }

  /** A kernel argument whose `value` can be set between replays. */
  parameter<T>(value: T): Parameter<T> {
    return new Parameter(this.#recording(), value);
  }

  /** Ends the recording. */
  finalize(): Graph {
    const body = this.#recording();
    body.finalize();
    this.#body = null;
    this.#pool.clear();
    return new Graph(body);
  }

  /** Gives up a recording that has not been finalized. */
  dispose(): void {
    this.#body?.release();
    this.#body = null;
    this.#pool.clear();
  }

  /** @internal */
  protected newPlan(): Plan {
    const body = this.#recording();
    return new Plan(body.contextState, body, this.#pool);
  }

  /** @internal */
  protected accept(plan: Plan): GraphNode {
    const body = this.#recording();
    for (const dependency of plan.dependencies) {
      if (dependency instanceof GraphNode && dependency.isIn(body)) continue;
      const given =
        dependency instanceof GraphNode ? 'a node of another graph' : 'something from outside the graph';
      throw refusal(`in a graph, dependsOn takes its own nodes, but is given ${given}`, 'CL_INVALID_EVENT');
    }
    body.add(plan, this.#queue.handle);
    return new GraphNode(body);
  }

  #recording(): GraphBody {
    if (this.#body) return this.#body;
    throw refusal('the recorder has been finalized or disposed', 'CL_INVALID_OPERATION');
  }
}
