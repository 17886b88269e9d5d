/** The code of memory statements. Each access is checked before it touches anything. */
import { placeOf } from '../../ir/build';
import type { Allocation, Atomic, Expr, Load, MemoryStatement, Region, ScalarType, Store } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { type AccessSite, isWrite } from './interface';
import { emitOperation } from './operations';
import type { Scope } from './scope';

/** The names of a memory, its view, and an offset that has passed its check. */
interface Place {
  readonly memory: string;
  readonly view: string;
  readonly offset: string;
}

const accessors: Partial<Record<ScalarType, string>> = {
  bool: 'Uint8',
  i8: 'Int8',
  u8: 'Uint8',
  i16: 'Int16',
  u16: 'Uint16',
  f32: 'Float32',
  f64: 'Float64',
};

const plus = (offset: string, bytes: number): string => (bytes ? `${offset} + ${bytes}` : offset);

export function readCode(view: string, offset: string, type: ScalarType): string {
  const read = `${view}.get${accessors[type] ?? 'Int32'}(${offset}, true)`;
  return type === 'bool' ? `${read} !== 0` : read;
}

const writeCode = (view: string, offset: string, type: ScalarType, value: string): string =>
  `${view}.set${accessors[type] ?? 'Int32'}(${offset}, ${value}, true);`;

export function emitAccess(scope: Scope, statement: MemoryStatement): void {
  const { observed } = scope.tables.variant;
  if (statement.kind === 'load') load(scope, statement);
  else if (statement.kind === 'store') store(scope, statement);
  else if (statement.kind === 'atomic') atomic(scope, statement);
  else if (statement.kind === 'clear') {
    const { view, offset } = reach(scope, statement, 'write', statement.size);
    scope.line(`clearBytes(${view}, ${offset}, ${statement.size});`);
  } else {
    const { size } = statement;
    const from = reach(scope, statement, 'copyFrom', size, statement.source);
    const to = reach(scope, statement, 'copyTo', size);
    scope.line(`copyBytes(${to.view}, ${to.offset}, ${from.view}, ${from.offset}, ${size});`);
    if (observed)
      scope.line(`runtime.copied(${to.memory}, ${to.offset}, ${from.memory}, ${from.offset}, ${size});`);
  }
  if (observed && statement.kind !== 'load') scope.line('runtime.written();');
}

export function emitDeclare(scope: Scope, allocation: Allocation): void {
  const { tables } = scope;
  if (!tables.variant.observed) return;
  const offset = tables.hasBarriers ? `item * ${allocation.size}` : '0';
  scope.line(
    `runtime.declared(memory${tables.regions.numberOf(allocation)}, ${offset}, ${allocation.size});`,
  );
}

function load(scope: Scope, statement: Load): void {
  const { targets } = statement;
  const size = sizeOf(targets[0]!.type);
  const { view, offset } = reach(
    scope,
    statement,
    statement.volatile ? 'volatileRead' : 'read',
    size * targets.length,
  );
  for (const [lane, target] of targets.entries()) {
    scope.assign(target, readCode(view, plus(offset, lane * size), scope.heldAs(target)));
  }
}

function store(scope: Scope, statement: Store): void {
  const { values } = statement;
  const size = sizeOf(values[0]!.type);
  const { view, offset } = reach(scope, statement, 'write', size * values.length);
  for (const [lane, value] of values.entries()) {
    const type = scope.isRaw(value) ? 'i32' : value.type;
    scope.line(writeCode(view, plus(offset, lane * size), type, scope.valueAs(type, value)));
  }
}

/** Work-items take turns, so a plain read and write is atomic. */
function atomic(scope: Scope, statement: Atomic): void {
  const { op, target } = statement;
  const [a, b] = statement.operands.map((operand) => scope.value(operand)) as [string, string];
  const { view, offset } = reach(scope, statement, statement.isStore ? 'atomicStore' : 'atomic', 4);
  const old = scope.temporary(readCode(view, offset, 'i32'));
  const next =
    op === 'exchange'
      ? a
      : op === 'compareExchange'
        ? `${old} === ${a} ? ${b} : ${old}`
        : emitOperation(op, target.type, target.type, [old, a], scope);
  scope.line(writeCode(view, offset, 'i32', next));
  scope.assign(target, old);
}

function reach(
  scope: Scope,
  { pointer, align, location }: MemoryStatement,
  kind: AccessSite['kind'],
  size: number,
  through: Expr = pointer,
): Place {
  const { tables } = scope;
  const { region, bytes } = placeOf(through);
  const site: AccessSite = { kind, slot: tables.regions.numberOf(region), size, align };
  const number = tables.sites.push(site) - 1;
  const origin = `${tables.at(location)}, item`;
  // A copy of the offset, since a load may assign to the local that holds it.
  const offset = bytes.kind === 'local' ? scope.temporary(scope.value(bytes)) : scope.value(bytes);

  let place: Place = { memory: `memory${site.slot}`, view: `view${site.slot}`, offset };
  if (tables.variant.located && mayLeave(scope, region)) {
    const memory = scope.temporary(`runtime.locate(${number}, ${offset}, ${origin})`);
    place = { memory, view: `${memory}.view`, offset: scope.temporary(`${memory}.found`) };
  } else {
    const test = faultTest(site, region, bytes, offset);
    if (test) scope.line(`if (${test}) throw runtime.fault(${number}, ${offset}, ${origin});`);
    if (tables.hasBarriers && region.kind === 'allocation' && region.space === 'private') {
      place = { ...place, offset: scope.temporary(`imul(item, ${region.size}) + ${offset} | 0`) };
    }
  }
  if (tables.variant.observed)
    scope.line(`runtime.observe(${number}, ${place.memory}, ${place.offset}, ${origin});`);
  return place;
}

function mayLeave({ tables }: Scope, region: Region): boolean {
  const { parameters } = tables.kernel.signature;
  return (
    region.kind === 'null' || (region.kind === 'argument' && parameters[region.index]!.kind === 'buffer')
  );
}

/** Null where the access is known to be good. One mask finds both a negative offset and a misaligned one. */
function faultTest(site: AccessSite, region: Region, bytes: Expr, offset: string): string | null {
  const mask = (site.align - 1) | 0x8000_0000;
  if (region.kind !== 'allocation' || (region.space === 'constant' && isWrite(site))) {
    const limit = `${isWrite(site) ? 'writable' : 'readable'}${site.slot}`;
    return `${offset} & ${mask} || ${offset} > ${limit} - ${site.size}`;
  }
  const last = region.size - site.size;
  if (bytes.kind === 'constant' && !(Number(bytes.value) & mask) && bytes.value <= last) return null;
  return `${offset} & ${mask} || ${offset} > ${last}`;
}
