/**
 * Tells whether WGSL's uniformity analysis will accept a kernel's barriers. It follows that analysis's rules for control
 * flow, and is never bolder: a local is uniform only if every assignment to it is.
 *
 * `divergence.ts` says where work-items really part ways, which is less often than WGSL assumes.
 */
import { placeOf } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Load, Local, Loop, Region, Statement } from '../ir/ir';
import { countStatements, forEachExpr, jumpsOut, operandsOf, reachableFrom, targetsOf } from '../ir/walk';
import type { Specialisation } from '../specialisation';
import { accessedRegions } from './usage';

/** WGSL's limit. Sixteen vectors can pass it, and then a function takes one struct, which is uniform only as a whole. */
export const MAX_PARAMETERS = 255;

/** Needs resolved pointers. */
export function hasUniformBarriers(entry: IrFunction, specialisation: Specialisation | null): boolean {
  return new Uniformity(entry, specialisation).holds();
}

const returns = (statement: Statement): boolean =>
  countStatements([statement], ({ kind }) => kind === 'return') > 0;

class Uniformity {
  private readonly functions: readonly IrFunction[];
  private readonly withBarriers = new Set<IrFunction>();
  /** The arguments that are bound as `read_write`. */
  private readonly writable = new Set<number>();
  /** Locals; loops, for their control flow; and functions, for their results when all operands are uniform. */
  private readonly varying = new Set<Local | Loop | IrFunction>();
  private current: IrFunction;
  private fails = false;

  constructor(
    private readonly entry: IrFunction,
    specialisation: Specialisation | null,
  ) {
    this.current = entry;
    this.functions = reachableFrom(entry);
    for (const fn of this.functions)
      if (countStatements(fn.body, (each) => this.waits(each)) > 0) this.withBarriers.add(fn);

    const placements = specialisation?.placements ?? [];
    for (const [region, { written }] of accessedRegions(this.functions)) {
      if (region.kind !== 'argument') continue;
      if (written || specialisation?.arguments[region.index]?.kind === 'local')
        this.writable.add(region.index);
      const own = written && placements[region.index];
      for (const [index, other] of placements.entries())
        if (own && other?.binding === own.binding) this.writable.add(index);
    }
  }

  holds(): boolean {
    if (!this.withBarriers.has(this.entry)) return true;
    for (let known = -1; known < this.varying.size && !this.fails; ) {
      known = this.varying.size;
      for (this.current of this.functions) this.block(this.current.body, false);
    }
    return !this.fails;
  }

  private waits(statement: Statement): boolean {
    return (
      statement.kind === 'barrier' || (statement.kind === 'call' && this.withBarriers.has(statement.callee))
    );
  }

  /** Takes and gives whether control flow is non-uniform, before the block and at its end. */
  private block(block: Block, isDivided: boolean): boolean {
    return block.reduce((divided, statement) => this.statement(statement, divided), isDivided);
  }

  private statement(statement: Statement, isDivided: boolean): boolean {
    this.fails ||= isDivided && this.waits(statement);
    const varies = isDivided || operandsOf(statement).some(this.varies);
    switch (statement.kind) {
      case 'if':
      case 'switch': {
        const branches =
          statement.kind === 'if'
            ? [statement.accept, statement.reject]
            : [...statement.cases.map(({ body }) => body), statement.otherwise];
        const endsDivided = branches.map((branch) => this.block(branch, varies)).includes(true);
        // Paths only join again after a statement that nothing jumps out of.
        const isLeft = (): boolean =>
          returns(statement) || jumpsOut([statement], 'break') || jumpsOut([statement], 'continue');
        return isDivided || (endsDivided && isLeft());
      }
      case 'loop': {
        const start = isDivided || this.varying.has(statement);
        const end = this.block(statement.continuing, this.block(statement.body, start)) || varies;
        if (end) this.varying.add(statement);
        return isDivided || (end && returns(statement));
      }
      case 'return':
        if (varies) this.varying.add(this.current);
        return isDivided;
      default:
        if (statement.kind === 'call') this.passOperands(statement);
        if (varies || this.isSource(statement))
          for (const each of targetsOf(statement)) this.varying.add(each);
        return isDivided;
    }
  }

  /** Other callees keep uniform parameters, so that one call does not spoil the results of the rest. */
  private passOperands({ callee, operands }: Call): void {
    if (!this.withBarriers.has(callee)) return;
    const isAll = operands.length > MAX_PARAMETERS && operands.some(this.varies);
    for (const [at, operand] of operands.entries())
      if (isAll || this.varies(operand)) this.varying.add(callee.parameters[at]!);
  }

  /** Whether the results may differ although the operands are uniform. */
  private isSource(statement: Statement): boolean {
    if (statement.kind === 'call') return this.varying.has(statement.callee);
    if (statement.kind === 'load') return !this.isReadOnly(statement);
    return statement.kind !== 'assign';
  }

  private isReadOnly({ pointer }: Load): boolean {
    const region: Region = placeOf(pointer).region;
    if (region.kind === 'argument') return !this.writable.has(region.index);
    return region.kind === 'allocation' && region.space === 'constant';
  }

  private readonly varies = (expr: Expr): boolean => {
    let found = false;
    forEachExpr(expr, (part) => {
      if (part.kind === 'local') found ||= this.varying.has(part.local);
      if (part.kind !== 'launch') return;
      // Other functions than the entry read the group's id from a private variable.
      const isCopied = part.value === 'groupId' && this.current !== this.entry;
      found ||= isCopied || part.value === 'localId' || part.value === 'globalId';
    });
    return found;
  };
}
