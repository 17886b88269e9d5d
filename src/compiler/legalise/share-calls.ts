/**
 * Keeps a kernel from growing beyond reason in a driver, which inlines every call: twenty functions that each call the
 * one before twice are a million copies. Large functions become states of one loop, where a call is a jump.
 *
 * Leaves:  functions that reach a barrier or a sub-group operation as they were, since work-items would meet it in
 *          different rounds of the loop.
 *          No `simplify` may follow, as a local is now assigned in one round and read in a later one.
 * Refuses: a kernel that is still too large, naming the function that has the most to do with it.
 *
 *   A; f(x); B;   =>   do { if (state == 0) { A; p = x; back = 1; state = 2; }
 *                           if (state == 1) { B; state = 3; }
 *                           if (state == 2) { the body of f; state = back; } } while (state != 3);
 */
import { CLError } from '../../common/error';
import { inlinedSize } from '../analysis/size';
import { assign, compare, read, select, u32 } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import {
  codeSize,
  countStatements,
  forEachStatement,
  isConvergent,
  jumpsOut,
  mapBlocks,
  reachableFrom,
  rewriteFunctions,
} from '../ir/walk';

/** The size from which a function becomes a state. The largest is tried first, since a jump runs slower than a call. */
const LEAST_SHARED_SIZES = [4096, 512, 64];
/** A kernel is refused if it stays this many times larger than both the budget and its size before inlining. */
const TOLERATED_EXCESS = 6;

export const shareCalls: Pass = {
  name: 'share-calls',
  isFor: ({ inliningBudget }) => inliningBudget !== null,
  run: (entry, { capabilities }) => share(entry, capabilities.inliningBudget!),
};

function share(entry: IrFunction, budget: number): IrFunction {
  if (inlinedSize(entry) <= budget) return entry;
  const ownSize = reachableFrom(entry).reduce((sum, { body }) => sum + codeSize(body), 0);
  const goal = Math.max(budget / 8, 2 * ownSize);
  let best = entry;
  for (const leastSize of LEAST_SHARED_SIZES) {
    if (inlinedSize(best) <= goal) break;
    const shared = shareFrom(entry, leastSize);
    if (inlinedSize(shared) < inlinedSize(best)) best = shared;
  }
  if (inlinedSize(best) > TOLERATED_EXCESS * Math.max(budget, ownSize)) throw refusal(best);
  return best;
}

function shareFrom(entry: IrFunction, leastSize: number): IrFunction {
  const withBarriers = new Set<IrFunction>();
  const roots = new Set([entry]);
  for (const fn of reachableFrom(entry)) {
    const isBarrier = (each: Statement): boolean =>
      isConvergent(each) || (each.kind === 'call' && withBarriers.has(each.callee));
    if (countStatements(fn.body, isBarrier) === 0) continue;
    withBarriers.add(fn);
    forEachStatement(fn.body, (each) => each.kind === 'call' && roots.add(each.callee));
  }
  const isShared = (fn: IrFunction): boolean => inlinedSize(fn) >= leastSize;
  return rewriteFunctions(entry, (fn) =>
    roots.has(fn) && !withBarriers.has(fn) && calls(fn.body, isShared)
      ? new StateMachine(isShared).bodyOf(fn)
      : fn.body,
  );
}

const calls = (block: Block, isShared: (fn: IrFunction) => boolean): boolean =>
  countStatements(block, (each) => each.kind === 'call' && isShared(each.callee)) > 0;

function refusal(entry: IrFunction): CLError {
  const copies = new Map([[entry, 1]]);
  for (const fn of reachableFrom(entry).toReversed()) {
    forEachStatement(fn.body, (each) => {
      if (each.kind === 'call') copies.set(each.callee, (copies.get(each.callee) ?? 0) + copies.get(fn)!);
    });
  }
  const weightOf = ([fn, count]: [IrFunction, number]): number => count * codeSize(fn.body);
  const [fn, count] = [...copies].reduce((most, each) => (weightOf(each) > weightOf(most) ? each : most));
  return new CLError(
    'CL_OUT_OF_RESOURCES',
    `kernel "${entry.name}" is too large for a driver, which inlines every call and would make ${count} copies of ` +
      `function "${fn.name}". Call it from fewer places, in loops, or move barriers out of the functions that call it.`,
  );
}

/** A shared function's first state, and the locals through which it returns. */
interface Frame {
  readonly start: number;
  readonly back: Local;
  readonly results: readonly Local[];
}

/** Where each kind of jump leads. */
interface Jumps {
  readonly break?: number;
  readonly continue?: number;
  readonly return: Frame;
}

/**
 * Each state is an `if` whose last act is to name the next. A `switch` with jumps out of it would be the usual form, but
 * SwiftShader and lavapipe take time in the square of its size.
 */
class StateMachine {
  private readonly state: Local = { name: 'state', type: 'u32' };
  private readonly frames = new Map<IrFunction, Frame>();
  /** In the order of the source, so that one round of the loop passes through many. */
  private readonly states: Statement[] = [];
  private stateCount = 0;
  private current: Statement[] = [];

  constructor(private readonly isShared: (fn: IrFunction) => boolean) {}

  bodyOf(root: IrFunction): Block {
    const { start, back, results } = this.frameOf(root);
    // Iterating a map also visits what is added meanwhile.
    for (const [fn, frame] of this.frames) {
      this.enter(frame.start);
      this.block(fn.body, { return: frame });
      this.jump(read(frame.back));
    }
    const end = this.newState();
    const remark = 'Large functions are states, to be compiled once.';
    return [
      assign(back, u32(end)),
      assign(this.state, u32(start)),
      { kind: 'loop', body: this.states, continuing: [], exitIf: this.isIn(end), remark },
      { kind: 'return', values: results.map(read) },
    ];
  }

  private frameOf(fn: IrFunction): Frame {
    if (!this.frames.has(fn)) {
      const results = fn.results.map((type) => ({ name: `${fn.name}_result`, type }));
      this.frames.set(fn, {
        start: this.newState(),
        back: { name: `${fn.name}_back`, type: 'u32' },
        results,
      });
    }
    return this.frames.get(fn)!;
  }

  private newState(): number {
    return this.stateCount++;
  }

  private isIn(state: number): Expr {
    return compare('eq', read(this.state), u32(state));
  }

  private enter(state: number): void {
    this.current = [];
    this.states.push({ kind: 'if', condition: this.isIn(state), accept: this.current, reject: [] });
  }

  /** What follows, up to the next `enter`, never runs and is dropped. */
  private jump(to: number | Expr): void {
    this.current.push(assign(this.state, typeof to === 'number' ? u32(to) : to));
    this.current = [];
  }

  private block(block: Block, jumps: Jumps): void {
    for (const statement of block) {
      if (this.staysInOneState(statement)) this.current.push(statement);
      else if (statement.kind === 'break' || statement.kind === 'continue') this.jump(jumps[statement.kind]!);
      else if (statement.kind === 'return') this.return(statement.values, jumps.return);
      else if (statement.kind === 'call') this.call(statement);
      else if (statement.kind === 'loop') this.loop(statement, jumps);
      else this.branches(statement, jumps);
    }
  }

  private staysInOneState(statement: Statement): boolean {
    const block = [statement];
    if (calls(block, this.isShared) || jumpsOut(block, 'break') || jumpsOut(block, 'continue')) return false;
    return countStatements(block, ({ kind }) => kind === 'return') === 0;
  }

  private return(values: readonly Expr[], { back, results }: Frame): void {
    this.current.push(...values.map((value, at) => assign(results[at]!, value)));
    this.jump(read(back));
  }

  private call({ callee, operands, targets }: Call): void {
    const { start, back, results } = this.frameOf(callee);
    const next = this.newState();
    this.current.push(...callee.parameters.map((parameter, at) => assign(parameter, operands[at]!)));
    this.current.push(assign(back, u32(next)));
    this.jump(start);
    this.enter(next);
    this.current.push(...targets.map((target, at) => assign(target, read(results[at]!))));
  }

  private loop({ body, continuing, exitIf }: Loop, outer: Jumps): void {
    const [head, step, next] = [this.newState(), this.newState(), this.newState()];
    this.jump(head);
    this.enter(head);
    this.block(body, { ...outer, break: next, continue: step });
    this.jump(step);
    this.enter(step);
    this.block(continuing, outer);
    this.jump(exitIf ? select(exitIf, u32(next), u32(head)) : head);
    this.enter(next);
  }

  /** Each branch of an `if` or a `switch` starts in place, and ends in a jump to what follows. */
  private branches(statement: Statement, outer: Jumps): void {
    const [around, next] = [this.current, this.newState()];
    const jumps = statement.kind === 'switch' ? { ...outer, break: next } : outer;
    const split = mapBlocks(statement, (branch) => {
      const start: Statement[] = [];
      this.current = start;
      this.block(branch, jumps);
      this.jump(next);
      return start;
    });
    around.push(split);
    this.enter(next);
  }
}
