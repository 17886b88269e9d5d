import { requireFunction, requireNoMore } from './checks';
import { CommandGroup, type FillValue, requireFinished } from './command-group';
import type { HostArray, TypedArray } from './elements';
import type { Graph } from './graph';
import type { Place } from './memory';
import type { Plan } from './plan';
import type { KernelCall } from './program';
import type { NDRange, Range } from './range';

/** What a queue and a graph's recorder share. Each shortcut submits a group with that one action. */
export abstract class Submitter<Submitted> implements Disposable {
  /** Calls `describe` at once. If that throws, nothing is submitted. */
  submit(describe: (group: CommandGroup) => void, ...surplus: []): Submitted {
    requireNoMore(surplus, 'submit(group => ...)');
    return this.planned(describe, (plan) => this.accept(plan));
  }

  parallelFor(range: Range | NDRange, call: KernelCall, ...surplus: []): Submitted {
    return this.submit((group) => group.parallelFor(range, call, ...surplus));
  }

  singleTask(call: KernelCall, ...surplus: []): Submitted {
    return this.submit((group) => group.singleTask(call, ...surplus));
  }

  copy<S extends object>(
    source: NoInfer<Place<S[]> | readonly S[]> | Uint8Array,
    target: Place<S[]>,
  ): Submitted;
  copy(source: Place<object[]>, bytes: Uint8Array): Submitted;
  copy<T extends TypedArray>(source: Place<T> | T, target: Place<T> | T, ...surplus: []): Submitted;
  copy(source: unknown, target: unknown, ...surplus: []): Submitted {
    return this.submit((group) => group.copy(source as Place, target as Place, ...surplus));
  }

  fill<T extends HostArray>(target: Place<T>, value: FillValue<T>, ...surplus: []): Submitted {
    return this.submit((group) => group.fill(target, value, ...surplus));
  }

  barrier(...surplus: []): Submitted {
    return this.submit((group) => group.barrier(...surplus));
  }

  replay(graph: Graph, ...surplus: []): Submitted {
    return this.submit((group) => group.replay(graph, ...surplus));
  }

  abstract dispose(): void;

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  protected planned<Result>(describe: (group: CommandGroup) => void, accept: (plan: Plan) => Result): Result {
    requireFunction(describe, 'the command group');
    const plan = this.newPlan();
    try {
      requireFinished(describe(new CommandGroup(plan)), 'a command group');
      plan.requireActionForAccessors();
      return accept(plan);
    } finally {
      plan.close();
    }
  }

  /** @internal */
  protected abstract newPlan(): Plan;

  /** @internal */
  protected abstract accept(plan: Plan): Submitted;
}
