/**
 * Turns pointers into integers, since WGSL lacks C's, and a check must know which region an access is meant for.
 *
 * Needs:  pointers that stay in or near the region that they were made from, as C requires.
 * Leaves: the form that `ResolvedKernel` describes. A pointer becomes a byte offset, plus a tag if its region is chosen
 *         at run time; an access through a tagged pointer becomes one branch for each region.
 *
 *   p = c ? a : b; x = p[i];   =>   tag = c ? 1 : 2; if (tag == 1) x = a[i]; else x = b[i];
 */

import { type Instance, PointsTo } from '../analysis/points-to';
import { hasSeveral, NO_REGIONS, type RegionSet } from '../analysis/region-sets';
import {
  apply,
  argumentRegion,
  assign,
  compare,
  constant,
  convert,
  nullRegion,
  operation,
  pointerTo,
  read,
  select,
  u32,
  withOperands,
  withoutWrap,
} from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, MemoryStatement, Op, Region, Statement } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { isMemoryStatement, mapBlocks, mapOperands } from '../ir/walk';
import { Addresses, type TagAndBytes } from './addresses';
import { Dispatcher, type Pointer } from './dispatch';

/**
 * Loops step a pointer out of its region before they compare it: below the start, or past the end of a 2 GiB buffer.
 * Offsets are ordered as if they began this many bytes below the start, which leaves as many above the largest end.
 */
const BELOW_THE_START = 2 ** 30;

interface Program {
  readonly pointsTo: PointsTo;
  readonly addresses: Addresses;
  readonly dispatcher: Dispatcher;
  readonly resolved: Map<Instance, IrFunction>;
  readonly confusable: Set<Region>;
}

export const resolvePointers: Pass = {
  name: 'resolve-pointers',
  removes: 'pointers',
  run(entry, context) {
    const program = analyse(entry, context);
    context.layout = { bytesOf: (table) => program.addresses.bytesOf(table), confusable: program.confusable };
    return resolve(program.pointsTo.entry, program);
  },
};

function analyse(
  entry: IrFunction,
  { kernel: { signature }, specialisation, sharedPool }: PassContext,
): Program {
  const buffers = signature.parameters.flatMap(({ kind }, index) =>
    kind === 'buffer' && specialisation?.arguments[index]?.kind !== 'null' ? [argumentRegion(index)] : [],
  );
  const pointsTo = new PointsTo(entry, sharedPool ? [...buffers, sharedPool] : buffers);
  return {
    pointsTo,
    addresses: new Addresses(pointsTo.numbers, signature, specialisation, sharedPool),
    dispatcher: new Dispatcher(pointsTo.numbers),
    resolved: new Map(),
    confusable: new Set(),
  };
}

function resolve(instance: Instance, program: Program): IrFunction {
  if (!program.resolved.has(instance))
    program.resolved.set(instance, new Resolver(instance, program).function());
  return program.resolved.get(instance)!;
}

/** What stands for a pointer where it is passed or returned. */
function partsOf<Part>({ tag, bytes }: { tag: Part; bytes: Part }, regions = NO_REGIONS): Part[] {
  return hasSeveral(regions) ? [bytes, tag] : [bytes];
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
    } else if (statement.kind === 'builtIn' || statement.kind === 'notice') {
      const operands = statement.operands.map((operand) =>
        operand.type === 'ptr' ? this.accessed(operand) : this.spill(this.value(operand)),
      );
      this.output.push(this.program.dispatcher.builtIn(statement, operands));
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

  private readonly spill = (value: Expr): Expr => {
    if (value.kind === 'constant') return value;
    const local = { name: 'address', type: value.type };
    this.output.push(assign(local, value));
    return read(local);
  };

  private assignPointer(target: Local, pointer: TagAndBytes): void {
    const { tag, bytes } = this.variable(target);
    // The new tag may depend on the old offset, and the other way round.
    const newTag = this.spill(pointer.tag);
    this.output.push(assign(bytes, pointer.bytes), assign(tag, newTag));
  }

  private passed(value: Expr, regions: RegionSet | undefined): Expr[] {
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
      if (!hasSeveral(regions))
        fixedTags.push(assign(this.variable(target).tag, this.tagOf(this.membersOf(regions)[0]!)));
      return partsOf(this.variable(target), regions);
    });
    this.output.push({ ...call, callee: resolve(callee, this.program), operands, targets }, ...fixedTags);
  }

  private access(original: MemoryStatement): void {
    const { dispatcher } = this.program;
    const pointer = this.accessed(original.pointer);
    if (original.kind === 'copy') {
      this.output.push(...dispatcher.copy(original, pointer, this.accessed(original.source)));
    } else if (original.kind === 'load' && original.targets[0]!.type === 'ptr') {
      const targets = original.targets.map(({ name }): Local => ({ name, type: 'u32' }));
      this.output.push(dispatcher.access({ ...original, targets }, pointer));
      for (const [at, target] of original.targets.entries())
        this.assignPointer(target, this.fromAddress(read(targets[at]!), read(target)));
    } else {
      const stored = (value: Expr): Expr => this.value(value.type === 'ptr' ? convert('u32', value) : value);
      const statement = mapOperands({ ...original, pointer: u32(0) }, (value) =>
        pointer.regions.length > 1 ? this.spill(stored(value)) : stored(value),
      );
      this.output.push(dispatcher.access(statement, pointer));
    }
  }

  private accessed(expr: Expr): Pointer {
    const pointer = this.pointer(expr);
    const { regions, tag, bytes } = pointer;
    return regions.length > 1 ? { regions, tag: this.spill(tag), bytes: this.spill(bytes) } : pointer;
  }

  private tagOf(region: Region): Expr {
    return this.program.addresses.tagOf(region);
  }

  /** A pointer that is never assigned counts as null. */
  private membersOf(regions: RegionSet): Region[] {
    return regions === NO_REGIONS ? [nullRegion] : this.program.pointsTo.numbers.membersOf(regions);
  }

  private regionsOf(pointer: Expr): Region[] {
    return this.membersOf(this.program.pointsTo.regionsOf(pointer, this.instance));
  }

  private pointer(expr: Expr): Pointer {
    const regions = this.regionsOf(expr);
    const { tag, bytes } = this.tagAndBytes(expr);
    return { regions, bytes, tag: regions.length > 1 ? tag : this.tagOf(regions[0]!) };
  }

  private tagAndBytes(expr: Expr): TagAndBytes {
    if (expr.kind === 'region') return { tag: this.tagOf(expr.region), bytes: u32(0) };
    if (expr.kind === 'local') {
      const { tag, bytes } = this.variable(expr.local);
      return { tag: read(tag), bytes: read(bytes) };
    }
    if (expr.kind !== 'op') return this.fromAddress({ ...expr, type: 'u32' }, expr);
    const [a, b, c] = expr.operands as [Expr, Expr, Expr];
    if (expr.op === 'offset') {
      const { tag, bytes } = this.pointer(a);
      return { tag, bytes: withoutWrap('add', bytes, this.value(b)) };
    }
    if (expr.op !== 'select') return this.fromAddress(this.value(a), expr);
    const [condition, accept, reject] = [this.spill(this.value(a)), this.pointer(b), this.pointer(c)];
    return {
      tag: select(condition, accept.tag, reject.tag),
      bytes: select(condition, accept.bytes, reject.bytes),
    };
  }

  /** @param pointer What the address becomes. */
  private fromAddress(address: Expr, pointer: Expr): TagAndBytes {
    const { addresses, confusable } = this.program;
    const regions = this.regionsOf(pointer);
    const buffers = regions.filter((region) => addresses.isBuffer(region));
    if (buffers.length > 1) for (const buffer of buffers) confusable.add(buffer);
    // Only a loaded pointer takes the short cut. A cast may be of any integer, which must decode as a wild pointer.
    if (pointer.kind === 'local' && regions.length === 2 && buffers.length === 1)
      return addresses.decodeWithin(address, buffers[0]!, this.spill);
    return addresses.decode(address, regions, this.spill);
  }

  private byRegion({ regions, tag }: Pointer, valueIn: (region: Region) => Expr): Expr {
    const shared = regions.length > 1 ? this.spill(tag) : tag;
    return regions
      .map(valueIn)
      .reduce((rest, value, at) =>
        this.spill(select(compare('eq', shared, this.tagOf(regions[at]!)), value, rest)),
      );
  }

  private addressOf(pointer: Pointer): Expr {
    return this.program.addresses.encode(pointer, pointer.regions, this.spill);
  }

  private readonly value = (expr: Expr): Expr => {
    if (expr.kind === 'image') {
      return this.byRegion(this.pointer(expr.image), (region) =>
        region.kind === 'argument' ? { ...expr, image: pointerTo(region) } : u32(0),
      );
    }
    if (expr.kind !== 'op') return expr;
    if (expr.operands[0]!.type !== 'ptr') return withOperands(expr, expr.operands.map(this.value));
    const [a, b] = expr.operands.map((operand) => this.pointer(operand));
    if (expr.op === 'spaceOf')
      return this.byRegion(a!, (region) => u32(this.program.addresses.spaceOf(region)));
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
