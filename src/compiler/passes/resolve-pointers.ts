/**
 * Turns pointers into integers, since neither WGSL nor JavaScript has C's.
 *
 * Needs:  pointers that stay in or near the region that they were made from, as C requires.
 * Leaves: the form that `ResolvedKernel` describes. A pointer becomes a byte offset, plus a tag if its region is chosen
 *         at run time; an access through a tagged pointer becomes one branch for each region.
 *
 *   p = c ? a : b; x = p[i];   =>   tag = c ? 1 : 2; if (tag == 1) x = a[i]; else x = b[i];
 */
import {
  apply,
  assign,
  compare,
  constant,
  convert,
  nullRegion,
  offset,
  operation,
  pointerTo,
  read,
  select,
  u32,
} from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, MemoryStatement, Op, Region, Statement } from '../ir/ir';
import { isMemoryStatement, mapBlocks, mapOperands } from '../ir/walk';
import type { Addresses } from './addresses';
import { type Instance, PointsTo, type Regions } from './points-to';

/**
 * Loops step a pointer out of its region before they compare it: below the start, or past the end of a 2 GiB buffer.
 * Offsets are ordered as if they began this many bytes below the start, which leaves as many above the largest end.
 */
const BELOW_THE_START = 2 ** 30;

interface Pointer {
  /** Never empty. */
  readonly regions: readonly Region[];
  readonly tag: Expr;
  readonly bytes: Expr;
}

interface Program {
  readonly pointsTo: PointsTo;
  readonly addresses: Addresses;
  readonly resolved: Map<Instance, IrFunction>;
}

export function resolvePointers(
  entry: IrFunction,
  buffers: readonly Region[],
  addresses: Addresses,
): IrFunction {
  const pointsTo = new PointsTo(entry, buffers);
  return resolve(pointsTo.entry, { pointsTo, addresses, resolved: new Map() });
}

function resolve(instance: Instance, program: Program): IrFunction {
  if (!program.resolved.has(instance))
    program.resolved.set(instance, new Resolver(instance, program).function());
  return program.resolved.get(instance)!;
}

/** What stands for a pointer where it is passed or returned. */
function partsOf<Part>({ tag, bytes }: { tag: Part; bytes: Part }, regions: Regions | undefined): Part[] {
  return regions && regions.size > 1 ? [bytes, tag] : [bytes];
}

class Resolver {
  private output: Statement[] = [];
  private readonly variables = new Map<Local, { tag: Local; bytes: Local }>();

  constructor(
    private readonly instance: Instance,
    private readonly program: Program,
  ) {}

  function(): IrFunction {
    const { fn, locals, results } = this.instance;
    return {
      name: fn.name,
      parameters: fn.parameters.flatMap((local) =>
        local.type === 'ptr' ? partsOf(this.variable(local), locals.get(local)) : [local],
      ),
      results: fn.results.flatMap((type, at) =>
        type === 'ptr' ? partsOf({ tag: 'u32', bytes: 'u32' } as const, results[at]) : [type],
      ),
      body: this.block(fn.body),
    };
  }

  private block(block: Block, atEnd?: () => void): Block {
    const outer = this.output;
    const inner: Statement[] = [];
    this.output = inner;
    for (const statement of block) this.statement(statement);
    atEnd?.();
    this.output = outer;
    return inner;
  }

  private statement(statement: Statement): void {
    if (statement.kind === 'assign' && statement.target.type === 'ptr') {
      this.assignPointer(statement.target, this.pointer(statement.value));
    } else if (statement.kind === 'call') {
      this.call(statement);
    } else if (statement.kind === 'return') {
      const values = statement.values.flatMap((value, at) => this.passed(value, this.instance.results[at]));
      this.output.push({ kind: 'return', values });
    } else if (statement.kind === 'loop') {
      let exitIf: Expr | null = null;
      const continuing = this.block(statement.continuing, () => {
        exitIf = statement.exitIf && this.value(statement.exitIf);
      });
      this.output.push({ ...statement, body: this.block(statement.body), continuing, exitIf });
    } else if (isMemoryStatement(statement)) {
      this.access(statement);
    } else {
      const resolved = mapBlocks(mapOperands(statement, this.value), (block) => this.block(block));
      this.output.push(resolved);
    }
  }

  private variable(local: Local): { tag: Local; bytes: Local } {
    if (!this.variables.has(local)) {
      const { name } = local;
      this.variables.set(local, {
        tag: { name: `${name}_region`, type: 'u32' },
        bytes: { name, type: 'u32' },
      });
    }
    return this.variables.get(local)!;
  }

  private spill(value: Expr): Expr {
    if (value.kind === 'constant') return value;
    const local = { name: 'address', type: value.type };
    this.output.push(assign(local, value));
    return read(local);
  }

  private assignPointer(target: Local, pointer: Pointer): void {
    const { tag, bytes } = this.variable(target);
    // The new tag may depend on the old offset, and the other way round.
    const newTag = this.spill(pointer.tag);
    this.output.push(assign(bytes, pointer.bytes), assign(tag, newTag));
  }

  private passed(value: Expr, regions: Regions | undefined): Expr[] {
    return value.type === 'ptr' ? partsOf(this.pointer(value), regions) : [this.value(value)];
  }

  private call(call: Call): void {
    const callee = this.instance.callees.get(call)!;
    const operands = call.operands.flatMap((operand, at) =>
      this.passed(operand, callee.locals.get(callee.fn.parameters[at]!)),
    );
    const fixedTags: Statement[] = [];
    const targets = call.targets.flatMap((target, at) => {
      if (target.type !== 'ptr') return [target];
      const regions = callee.results[at]!;
      if (regions.size <= 1) fixedTags.push(assign(this.variable(target).tag, this.tagOf([...regions][0])));
      return partsOf(this.variable(target), regions);
    });
    this.output.push({ ...call, callee: resolve(callee, this.program), operands, targets }, ...fixedTags);
  }

  private access(original: MemoryStatement): void {
    const pointer = this.pointer(original.pointer);
    const perRegion = (statement: MemoryStatement): Statement =>
      this.dispatch(pointer, (place) => ({ ...statement, pointer: place }));

    if (original.kind === 'copy') {
      const source = this.pointer(original.source);
      this.output.push(this.dispatch(source, (place) => perRegion({ ...original, source: place })));
    } else if (original.kind === 'load' && original.targets[0]!.type === 'ptr') {
      const targets = original.targets.map(({ name }): Local => ({ name, type: 'u32' }));
      this.output.push(perRegion({ ...original, targets }));
      for (const [at, target] of original.targets.entries()) {
        this.assignPointer(target, this.fromAddress(read(targets[at]!)));
      }
    } else {
      const stored = (value: Expr): Expr => this.value(value.type === 'ptr' ? convert('u32', value) : value);
      const statement = mapOperands({ ...original, pointer: u32(0) }, (value) =>
        pointer.regions.length > 1 ? this.spill(stored(value)) : stored(value),
      );
      this.output.push(perRegion(statement));
    }
  }

  private dispatch({ regions, tag, bytes }: Pointer, access: (place: Expr) => Statement): Statement {
    const shared = regions.length > 1 ? this.spill(bytes) : bytes;
    const [otherwise, ...others] = regions.map((region) => access(offset(pointerTo(region), shared)));
    if (others.length === 0) return otherwise!;
    const cases = others.map((body, at) => ({
      values: [this.program.pointsTo.numberOf(regions[at + 1]!)],
      body: [body],
    }));
    return { kind: 'switch', selector: tag, cases, otherwise: [otherwise!] };
  }

  private tagOf(region: Region = nullRegion): Expr {
    return u32(this.program.pointsTo.numberOf(region));
  }

  private pointer(expr: Expr): Pointer {
    const found = this.program.pointsTo.regionsOf(expr, this.instance);
    const regions = found.size > 0 ? [...found] : [nullRegion];
    const { tag, bytes } = this.tagAndBytes(expr);
    return { regions, bytes, tag: regions.length > 1 ? tag : this.tagOf(regions[0]) };
  }

  private tagAndBytes(expr: Expr): Pick<Pointer, 'tag' | 'bytes'> {
    if (expr.kind === 'region') return { tag: this.tagOf(expr.region), bytes: u32(0) };
    if (expr.kind === 'local') {
      const { tag, bytes } = this.variable(expr.local);
      return { tag: read(tag), bytes: read(bytes) };
    }
    if (expr.kind !== 'op') return this.fromAddress({ ...expr, type: 'u32' });
    const [a, b, c] = expr.operands as [Expr, Expr, Expr];
    if (expr.op === 'offset') {
      const { tag, bytes } = this.pointer(a);
      return { tag, bytes: apply('add', bytes, this.value(b)) };
    }
    if (expr.op !== 'select') return this.fromAddress(this.value(a));
    const [condition, accept, reject] = [this.spill(this.value(a)), this.pointer(b), this.pointer(c)];
    return {
      tag: select(condition, accept.tag, reject.tag),
      bytes: select(condition, accept.bytes, reject.bytes),
    };
  }

  /** An address belongs to the exposed region that starts nearest below it. */
  private fromAddress(value: Expr): Pointer {
    const regions = [...this.program.pointsTo.exposed];
    const address = this.spill(value);
    let [tag, bytes] = [this.tagOf(nullRegion), address];
    for (const region of regions.slice(1)) {
      const distance = this.spill(apply('sub', address, this.program.addresses.baseOf(region)));
      tag = this.spill(select(compare('lt', distance, bytes), this.tagOf(region), tag));
      bytes = this.spill(apply('min', distance, bytes));
    }
    return { regions, tag, bytes };
  }

  private byRegion({ regions, tag }: Pointer, valueIn: (region: Region) => Expr): Expr {
    const shared = regions.length > 1 ? this.spill(tag) : tag;
    return regions
      .map(valueIn)
      .reduce((rest, value, at) =>
        this.spill(select(compare('eq', shared, this.tagOf(regions[at])), value, rest)),
      );
  }

  private addressOf(pointer: Pointer): Expr {
    return apply(
      'add',
      this.byRegion(pointer, (region) => this.program.addresses.baseOf(region)),
      pointer.bytes,
    );
  }

  private readonly value = (expr: Expr): Expr => {
    if (expr.kind === 'image') {
      return this.byRegion(this.pointer(expr.image), (region) =>
        region.kind === 'argument' ? { ...expr, image: pointerTo(region) } : u32(0),
      );
    }
    if (expr.kind !== 'op') return expr;
    if (expr.operands[0]!.type !== 'ptr') return operation(expr.op, expr.type, expr.operands.map(this.value));
    const [a, b] = expr.operands.map((operand) => this.pointer(operand));
    return b ? this.comparePointers(expr, a!, b) : convert(expr.type, this.addressOf(a!));
  };

  private comparePointers({ op }: Op, a: Pointer, b: Pointer): Expr {
    const only = (pointer: Pointer): Region | null =>
      pointer.regions.length === 1 ? pointer.regions[0]! : null;
    if (only(a) && only(a) === only(b)) {
      const rank = ({ bytes }: Pointer): Expr => apply('add', bytes, u32(BELOW_THE_START));
      return operation(op, 'bool', [rank(a), rank(b)]);
    }

    const isNull = (pointer: Pointer): boolean =>
      only(pointer) === nullRegion && pointer.bytes.kind === 'constant' && pointer.bytes.value === 0;
    const other = isNull(a) ? b : isNull(b) ? a : null;
    if (
      (op === 'eq' || op === 'ne') &&
      other &&
      !other.regions.some((region) => this.program.addresses.mayBeNull(region))
    ) {
      return constant('bool', op === 'ne' ? 1 : 0);
    }
    return operation(op, 'bool', [this.addressOf(a), this.addressOf(b)]);
  }
}
