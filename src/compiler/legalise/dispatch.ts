/**
 * Accesses through a pointer whose region is chosen at run time: a branch for each region. Where those are many, the
 * branches stand once, in a function that all such accesses call, so that n of them do not cost n times n statements.
 *
 *   x = p[i];   =>   switch (tag) { case 1: x = a[i]; case 2: x = b[i]; }   or   x = load(tag, i);
 */

import type { RegionNumbers } from '../analysis/region-sets';
import { offset, pointerTo, read } from '../ir/build';
import type {
  Allocation,
  BuiltIn,
  Copy,
  Expr,
  IrFunction,
  Local,
  MemoryStatement,
  Notice,
  Region,
  Statement,
} from '../ir/ir';
import { mapOperands, mapTargets, operandsOf, targetsOf } from '../ir/walk';
import type { TagAndBytes } from './addresses';

const MAX_BRANCHES_IN_PLACE = 6;

/** Its parts cost nothing to repeat, if it has several regions. */
export interface Pointer extends TagAndBytes {
  /** Never empty. The first also takes any tag that is none of theirs. */
  readonly regions: readonly Region[];
}

export class Dispatcher {
  private readonly functions = new Map<string, IrFunction>();
  private readonly buffers = new Map<string, Allocation>();

  constructor(private readonly numbers: RegionNumbers) {}

  /** @param statement Its own pointer is ignored, and its other operands cost nothing to repeat. */
  access(statement: Exclude<MemoryStatement, Copy>, pointer: Pointer): Statement {
    return this.dispatch(statement, pointer, 'pointer');
  }

  copy(statement: Copy, to: Pointer, from: Pointer): Statement[] {
    if (to.regions.length * from.regions.length <= MAX_BRANCHES_IN_PLACE)
      return [
        this.branch(from, (source) => this.branch(to, (pointer) => ({ ...statement, pointer, source }))),
      ];
    const between = pointerTo(this.bufferFor(statement));
    return [
      this.dispatch({ ...statement, pointer: between }, from, 'source'),
      this.dispatch({ ...statement, source: between }, to, 'pointer'),
    ];
  }

  /** @param operands Of which all but the pointers cost nothing to repeat. */
  builtIn(statement: BuiltIn | Notice, operands: readonly (Expr | Pointer)[]): Statement {
    const at = operands.findIndex((operand) => 'regions' in operand);
    if (at < 0) return { ...statement, operands: operands as readonly Expr[] };
    return this.branch(operands[at] as Pointer, (place) => this.builtIn(statement, operands.with(at, place)));
  }

  private bufferFor({ size, align }: Copy): Allocation {
    const key = `${size},${align}`;
    if (!this.buffers.has(key))
      this.buffers.set(key, { kind: 'allocation', name: 'copy', space: 'private', size, align });
    return this.buffers.get(key)!;
  }

  private dispatch(statement: MemoryStatement, pointer: Pointer, side: 'pointer' | 'source'): Statement {
    const { regions, tag, bytes } = pointer;
    if (regions.length <= MAX_BRANCHES_IN_PLACE)
      return this.branch(pointer, (place) => ({ ...statement, [side]: place }));

    const values = statement.kind === 'copy' ? [] : operandsOf(statement).slice(1);
    const targets = targetsOf(statement);
    const key = JSON.stringify([
      side,
      regions.map((region) => this.numbers.numberOf(region)),
      [...values, ...targets].map(({ type }) => type),
      Object.entries(statement).filter(([, value]) => typeof value !== 'object'),
    ]);
    if (!this.functions.has(key)) this.functions.set(key, this.outline(statement, regions, side));
    const { location } = statement;
    return {
      kind: 'call',
      callee: this.functions.get(key)!,
      operands: [tag, bytes, ...values],
      targets,
      location,
    };
  }

  private outline(
    original: MemoryStatement,
    regions: readonly Region[],
    side: 'pointer' | 'source',
  ): IrFunction {
    const [tag, bytes] = ['region', 'offset'].map((name): Local => ({ name, type: 'u32' })) as [Local, Local];
    const parameters = [tag, bytes];
    let position = 0;
    const asParameter = (operand: Expr): Expr => {
      if (original.kind === 'copy' || position++ === 0) return operand;
      parameters.push({ name: 'value', type: operand.type });
      return read(parameters.at(-1)!);
    };
    const statement = mapTargets(mapOperands(original, asParameter), ({ type }) => ({
      name: 'loaded',
      type,
    }));
    const branches = this.branch({ regions, tag: read(tag), bytes: read(bytes) }, (place) => ({
      ...statement,
      [side]: place,
      location: null,
    }));
    const results = targetsOf(statement);
    return {
      name: `${original.kind}_by_region`,
      parameters,
      results: results.map(({ type }) => type),
      body: [branches, { kind: 'return', values: results.map(read) }],
    };
  }

  private branch({ regions, tag, bytes }: Pointer, access: (place: Expr) => Statement): Statement {
    const [otherwise, ...others] = regions.map((region) => access(offset(pointerTo(region), bytes)));
    if (others.length === 0) return otherwise!;
    const cases = others.map((body, at) => ({
      values: [this.numbers.numberOf(regions[at + 1]!)],
      body: [body],
    }));
    return { kind: 'switch', selector: tag, cases, otherwise: [otherwise!] };
  }
}
