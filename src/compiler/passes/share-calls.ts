/**
 * Keeps a kernel from growing beyond reason in a driver, which inlines every call: twenty functions that each call the
 * one before twice are a million copies. Large functions become cases of one loop, where a call is a jump.
 *
 * Leaves:  functions that reach a barrier as they were, since work-items would meet it in different rounds of the loop.
 *          No `optimise` may follow, as a local is now assigned in one round and read in a later one.
 * Refuses: a kernel that is still too large, naming the function that has the most to do with it.
 *
 *   A; f(x); B;   =>   loop switch (state) { case 0: A; p = x; back = 1; state = 2;  case 1: B; return;
 *                                            case 2: (the body of f); state = back; }
 */
import { CLError } from '../../common/error';
import { assign, read, u32 } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import {
  blocksOf,
  codeSize,
  countStatements,
  forEachStatement,
  jumpsOut,
  mapBlocks,
  reachableFrom,
  rewriteFunctions,
} from '../ir/walk';
import { inlinedSize } from './rounds';

/** Smaller functions stay functions. Each is tried in turn, as a call that is a jump costs more to run. */
const LEAST_SHARED_SIZES = [4096, 512, 64];
/** Times the budget, and times the size of the code before inlining. */
const TOLERATED_EXCESS = 6;

/** @param budget In statements and operations, with all calls inlined. */
export function shareCalls(entry: IrFunction, budget: number): IrFunction {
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
      each.kind === 'barrier' || (each.kind === 'call' && withBarriers.has(each.callee));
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

/** The states that each jump leads to, and what a `return` does. */
interface Jumps {
  readonly break: number;
  readonly continue: number;
  readonly return: (values: readonly Expr[]) => Block;
}

/** A shared function's first state, and the locals through which it returns. */
interface Frame {
  readonly start: number;
  readonly back: Local;
  readonly results: readonly Local[];
}

const NO_STATE = -1;

class StateMachine {
  private readonly state: Local = { name: 'state', type: 'u32' };
  private readonly states: Statement[][] = [];
  private readonly frames = new Map<IrFunction, Frame>();
  private current: Statement[] = [];

  constructor(private readonly isShared: (fn: IrFunction) => boolean) {}

  bodyOf(root: IrFunction): Block {
    const { start, back, results } = this.frameOf(root);
    // Iterating a map also visits what is added meanwhile.
    for (const [fn, frame] of this.frames) this.function(fn, frame);
    const cases = this.states.map((body, number) => ({ values: [number], body }));
    const end = u32(this.states.length);
    const otherwise: Block = [{ kind: 'return', values: results.map(read) }];
    const body: Block = [{ kind: 'switch', selector: read(this.state), cases, otherwise }];
    return [
      assign(back, end),
      assign(this.state, u32(start)),
      {
        kind: 'loop',
        body,
        continuing: [],
        exitIf: null,
        remark: 'Large functions are states, to be compiled once.',
      },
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

  private function(fn: IrFunction, { start, back, results }: Frame): void {
    const leave = (values: readonly Expr[]): Block => [
      ...values.map((value, at) => assign(results[at]!, value)),
      ...this.jump(read(back)),
    ];
    this.enter(start);
    this.block(fn.body, { break: NO_STATE, continue: NO_STATE, return: leave });
    this.end(leave([]));
  }

  private newState(): number {
    return this.states.push([]) - 1;
  }

  private enter(state: number): void {
    this.current = this.states[state]!;
  }

  private jump(to: number | Expr): Block {
    return [assign(this.state, typeof to === 'number' ? u32(to) : to), { kind: 'continue' }];
  }

  /** What follows, up to the next `enter`, never runs. */
  private end(block: Block): void {
    this.current.push(...block);
    this.current = [];
  }

  private block(block: Block, jumps: Jumps): void {
    for (const statement of block) {
      if (this.staysInOneState(statement)) {
        const rewritten = this.withJumps([statement], jumps);
        if (blocksOf(statement).length === 0 && rewritten.length > 1) this.end(rewritten);
        else this.current.push(...rewritten);
      } else if (statement.kind === 'call') this.call(statement);
      else if (statement.kind === 'loop') this.loop(statement, jumps);
      else this.branches(statement, jumps);
    }
  }

  /** A jump to a state is a `continue`, which cannot leave a loop of the source. */
  private staysInOneState(statement: Statement): boolean {
    const returnsFromLoop = (each: Statement): boolean =>
      each.kind === 'loop' && countStatements(each.body, ({ kind }) => kind === 'return') > 0;
    return !calls([statement], this.isShared) && countStatements([statement], returnsFromLoop) === 0;
  }

  private withJumps(block: Block, jumps: Jumps): Block {
    return block.flatMap((statement) => {
      if (statement.kind === 'return') return jumps.return(statement.values);
      if (statement.kind === 'loop') return statement;
      if (statement.kind === 'break' || statement.kind === 'continue')
        return jumps[statement.kind] === NO_STATE ? statement : this.jump(jumps[statement.kind]);
      const inner = statement.kind === 'switch' ? { ...jumps, break: NO_STATE } : jumps;
      return mapBlocks(statement, (nested) => this.withJumps(nested, inner));
    });
  }

  private call({ callee, operands, targets }: Call): void {
    const { start, back, results } = this.frameOf(callee);
    const next = this.newState();
    const passed = callee.parameters.map((parameter, at) => assign(parameter, operands[at]!));
    this.end([...passed, assign(back, u32(next)), ...this.jump(start)]);
    this.enter(next);
    this.current.push(...targets.map((target, at) => assign(target, read(results[at]!))));
  }

  private loop({ body, continuing, exitIf }: Loop, outer: Jumps): void {
    const [head, next] = [this.newState(), this.newState()];
    const step = jumpsOut(body, 'continue') ? this.newState() : NO_STATE;
    this.end(this.jump(head));
    this.enter(head);
    this.block(body, { ...outer, break: next, continue: step });
    if (step !== NO_STATE) {
      this.end(this.jump(step));
      this.enter(step);
    }
    this.block(continuing, outer);
    if (exitIf) this.current.push({ kind: 'if', condition: exitIf, accept: this.jump(next), reject: [] });
    this.end(this.jump(head));
    this.enter(next);
  }

  /** Each branch of an `if` or a `switch` starts in place, and ends in a jump to what follows. */
  private branches(statement: Statement, outer: Jumps): void {
    const [around, next] = [this.current, this.newState()];
    const jumps = statement.kind === 'switch' ? { ...outer, break: next } : outer;
    around.push(
      mapBlocks(statement, (branch) => {
        const start: Statement[] = [];
        this.current = start;
        this.block(branch, jumps);
        this.end(this.jump(next));
        return start;
      }),
    );
    this.enter(next);
  }
}
