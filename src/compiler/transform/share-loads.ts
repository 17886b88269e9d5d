/**
 * Drops the loads and calls that repeat an earlier one, and joins loads of neighbouring words. NVIDIA's Vulkan driver
 * does not join loads, and compiles each copy of a call.
 *
 * Needs:  accesses in words, on a target where a read out of bounds is harmless.
 *
 *   x = a[4 * i]; y = a[4 * i + 1]; z = a[4 * i + 2];   =>   (x, y, z, _) = a[4 * i .. 4 * i + 3];
 *   s = reduce(x); c = reduce(x);                       =>   s = reduce(x); c = s;
 */
import { provenAlignmentsIn } from '../analysis/alignment';
import { unchangingRegionsIn } from '../analysis/usage';
import { ValueNumbers } from '../analysis/value-numbers';
import { assign, offset, placeOf, read, u32 } from '../ir/build';
import type { Assign, Block, Call, Expr, IrFunction, Load, Local, Region, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import {
  assignedIn,
  blocksOf,
  countStatements,
  forEachStatement,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
  targetsOf,
} from '../ir/walk';

const LANES = 4;
/** A vector that is loaded for fewer words gains nothing. */
const MIN_LANES = 3;

/** Loads or calls with the same results. The first runs before each of the others. */
interface Group {
  readonly members: (Load | Call)[];
  /** For single words within one aligned vector: which of its lanes each member loads. */
  readonly lanes: number[] | null;
}

interface Memory {
  readonly isUnchanging: (region: Region) => boolean;
  readonly isLocal: (region: Region) => boolean;
  /** Whether its result depends on its operands alone. */
  readonly isPure: (fn: IrFunction) => boolean;
}

export const shareLoads: Pass = {
  name: 'share-loads',
  optional: true,
  isFor: ({ isSerial }) => !isSerial,
  run(entry, { kernel, specialisation }) {
    const functions = reachableFrom(entry);
    const isUnchanging = unchangingRegionsIn(functions, specialisation);
    const pure = new Set<IrFunction>();
    const isPure = (fn: IrFunction): boolean => pure.has(fn);
    const hasEffect = (each: Statement): boolean =>
      each.kind === 'load' ? !isUnchanging(placeOf(each.pointer).region) : mayWrite(each, isPure);
    for (const fn of functions) if (countStatements(fn.body, hasEffect) === 0) pure.add(fn);
    const isLocal = (region: Region): boolean =>
      region.kind === 'argument'
        ? kernel.signature.parameters[region.index]!.kind === 'local'
        : region.kind === 'allocation' && region.space === 'local';

    const alignmentOf = provenAlignmentsIn(functions);
    const groups = functions.flatMap((fn) =>
      new Survey(fn, { isUnchanging, isLocal, isPure }, alignmentOf).groups(),
    );
    const joinable = regionsWorthVectors(groups);
    const replacements = new Map<Statement, Block>();
    for (const group of groups) {
      const joins = isJoinable(group) && joinable.has(regionOf(group));
      if (joins) join(group, replacements);
      else share(group, replacements);
    }
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (statement) => replacements.get(statement) ?? statement),
    );
  },
};

const QUIET = new Set<Statement['kind']>([
  'assign',
  'if',
  'loop',
  'switch',
  'break',
  'continue',
  'return',
  'declare',
]);

/** Whether memory may hold something else after it, by this work-item's doing or another's. */
function mayWrite(statement: Statement, isPure: (fn: IrFunction) => boolean): boolean {
  if (statement.kind === 'load') return statement.volatile;
  return statement.kind === 'call' ? !isPure(statement.callee) : !QUIET.has(statement.kind);
}

class Survey {
  private readonly numbers: ValueNumbers;
  private readonly all: Group[] = [];
  /** The groups whose first member has run on every path to here. */
  private readonly available = new Map<string, Group>();
  private readonly writes = new Map<Local, number>();
  /** Rises wherever local memory may change. */
  private epoch = 0;

  constructor(
    private readonly fn: IrFunction,
    private readonly memory: Memory,
    alignmentOf: (bytes: Expr) => number,
  ) {
    this.numbers = new ValueNumbers(alignmentOf);
    for (const parameter of fn.parameters) this.writes.set(parameter, 1);
    forEachStatement(fn.body, (statement) => {
      for (const target of targetsOf(statement)) this.writes.set(target, (this.writes.get(target) ?? 0) + 1);
    });
  }

  groups(): Group[] {
    this.block(this.fn.body);
    return this.all;
  }

  private block(block: Block): void {
    const opened: string[] = [];
    for (const statement of block) {
      const blocks = blocksOf(statement);
      if (statement.kind === 'assign') this.assign(statement);
      else if (blocks.length > 0) this.nested(statement, blocks);
      else if (!this.note(statement, opened)) {
        if (this.changesLocalMemory(statement)) this.epoch++;
        for (const target of targetsOf(statement)) this.numbers.forget(target);
      }
    }
    for (const key of opened) this.available.delete(key);
  }

  /** Sums and products of floats are most of a large kernel, and seldom repeat. */
  private assign({ target, value }: Assign): void {
    if (value.type === 'f32' && value.kind === 'op' && value.operands.length > 1) this.numbers.forget(target);
    else this.numbers.assign(target, this.numbers.valueOf(value));
  }

  private nested(statement: Statement, blocks: readonly Block[]): void {
    const assigned = assignedIn([statement]);
    const repeats = statement.kind === 'loop';
    if (repeats && countStatements([statement], this.changesLocalMemory) > 0) this.epoch++;
    if (repeats) for (const local of assigned) this.numbers.forget(local);
    for (const block of blocks) {
      this.block(block);
      for (const local of assigned) this.numbers.forget(local);
    }
  }

  private readonly changesLocalMemory = (statement: Statement): boolean =>
    statement.kind === 'store'
      ? this.memory.isLocal(placeOf(statement.pointer).region)
      : mayWrite(statement, this.memory.isPure);

  /** Returns whether it has put the statement in a group. */
  private note(statement: Statement, opened: string[]): boolean {
    if (statement.kind !== 'load' && statement.kind !== 'call') return false;
    const { numbers } = this;
    const isShareable =
      statement.targets.every((target) => this.writes.get(target) === 1) &&
      statement.targets.length > 0 &&
      !mayWrite(statement, this.memory.isPure);
    const found =
      isShareable && (statement.kind === 'load' ? this.ofLoad(statement) : this.ofCall(statement));
    if (!found) return false;
    const { key, lane } = found;
    if (!this.available.has(key)) {
      this.all.push({ members: [], lanes: lane === null ? null : [] });
      this.available.set(key, this.all.at(-1)!);
      opened.push(key);
    }
    const { members, lanes } = this.available.get(key)!;
    members.push(statement);
    lanes?.push(lane!);
    const first = members[lanes?.indexOf(lane!) ?? 0]!;
    for (const [at, target] of statement.targets.entries()) {
      if (first === statement) numbers.forget(target);
      else numbers.assign(target, numbers.valueOf(read(first.targets[at]!)));
    }
    return true;
  }

  private ofCall({ callee, operands }: Call): { key: string; lane: null } {
    const { numbers } = this;
    const values = operands.map((operand) => numbers.keyOf(numbers.valueOf(operand)));
    return { key: `${numbers.numberOf(callee)}(${values.join()})`, lane: null };
  }

  private ofLoad({ pointer, targets }: Load): { key: string; lane: number | null } | null {
    const { numbers, memory } = this;
    const { region, bytes } = placeOf(pointer);
    if (!memory.isUnchanging(region) && !memory.isLocal(region)) return null;
    const { terms, plus } = numbers.valueOf(bytes);
    const isLane =
      targets.length === 1 && plus % 4 === 0 && numbers.hasAlignedTerms({ terms, plus }, 4 * LANES);
    const within = isLane ? plus & (4 * LANES - 1) : 0;
    const place = `${numbers.numberOf(region)}[${numbers.keyOf({ terms, plus: plus - within })}]`;
    const key = `${place} ${targets[0]!.type} ${targets.length} ${memory.isLocal(region) && this.epoch}`;
    return { key, lane: isLane ? within / 4 : null };
  }
}

const regionOf = ({ members }: Group): Region => placeOf((members[0] as Load).pointer).region;
const isJoinable = ({ lanes }: Group): boolean => new Set(lanes).size >= MIN_LANES;

/** A region with one vector load becomes an array of vectors, and that makes its other loads dearer. */
function regionsWorthVectors(groups: readonly Group[]): Set<Region> {
  const balances = new Map<Region, number>();
  for (const group of groups) {
    if (group.members[0]!.kind !== 'load') continue;
    const gain = isJoinable(group) ? LANES : group.members[0]!.targets.length > 1 ? 0 : -1;
    balances.set(regionOf(group), (balances.get(regionOf(group)) ?? 0) + gain);
  }
  return new Set([...balances.keys()].filter((region) => balances.get(region)! > 0));
}

function join({ members, lanes }: Group, replacements: Map<Statement, Block>): void {
  const first = members[0] as Load;
  const [{ name, type }] = first.targets as [Local];
  const targets = Array.from({ length: LANES }, (): Local => ({ name, type }));
  const whole = { ...first, pointer: offset(first.pointer, u32(-4 * lanes![0]!)), align: 4 * LANES, targets };
  for (const [at, member] of members.entries())
    replacements.set(member, [
      ...(at ? [] : [whole]),
      assign(member.targets[0]!, read(targets[lanes![at]!]!)),
    ]);
}

function share({ members, lanes }: Group, replacements: Map<Statement, Block>): void {
  // Only the first is sure to have run before the others.
  const [first, ...others] = members.filter((_, at) => lanes?.[at] === lanes?.[0]) as [Load, ...Load[]];
  for (const other of others)
    replacements.set(
      other,
      other.targets.map((target, at) => assign(target, read(first.targets[at]!))),
    );
}
