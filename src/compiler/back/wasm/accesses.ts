/** The code of memory statements. Each has passed its `check`, or is monitored: then the host checks it. */
import { isMonitored, touchesOf } from '../../analysis/accesses';
import { placeOf } from '../../ir/build';
import type { Atomic, Clear, Copy, Load, MemoryStatement, Store } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { addressOf, isGroupMemory, plainPlaceOf } from './addresses';
import {
  type Address,
  atomic,
  branchIf,
  type Code,
  choose,
  i32,
  Label,
  loop,
  memory,
  op,
  past,
  set,
  Variable,
} from './code';
import { EACH_LANE, fromLanes, laneOf, pinned } from './lanes';
import { scalarAccess, scalarOperation, valueTypeOf } from './scalar-operations';
import { callHost } from './tables';
import type { Values } from './values';
import { forActiveLanes, loadLanes, placesOf, storeLanes } from './vector-accesses';

export function emitAccess(values: Values, statement: MemoryStatement): void {
  if (statement.kind === 'load') load(values, statement);
  else if (statement.kind === 'store') store(values, statement);
  else if (statement.kind === 'atomic') update(values, statement);
  else copy(values, statement);
}

function copy(values: Values, statement: Copy | Clear): void {
  if (values.tables.lanes > 1) throw notLowered('WebAssembly', 'a copy for several lanes');
  const [first, second] = reach(values, statement).map(({ address, offset }) =>
    op('i32.add', address, i32(offset)),
  );
  const size = i32(statement.size);
  values.emit(
    second ? [op('memory.copy', second, first!, size), 0, 0] : [op('memory.fill', first!, i32(0), size), 0],
  );
}

/** The address of each access of a statement, where it is the same for all lanes. */
function reach(values: Values, statement: MemoryStatement): Address[] {
  const { tables } = values;
  const { align, location } = statement;
  return touchesOf(statement).map(({ pointer, access, size }) => {
    const { region, bytes } = placeOf(pointer);
    if (!isMonitored(region, tables.kernel, tables.variant)) return addressOf(values, region, bytes);
    if (region.kind === 'allocation' && region.space !== 'constant') tables.offsetOf(region);
    const site = tables.sites.push({ kind: access, slot: tables.regions.numberOf(region), size, align }) - 1;
    const origin = [values.at(location), values.contextValue('item')];
    const address = values.copy('i32', callHost('access', i32(site), values.scalar(bytes), origin));
    return { address, offset: 0 };
  });
}

function load(values: Values, statement: Load): void {
  const { targets } = statement;
  const merges = values.tables.divergence.merges(statement);
  if (!values.isUniform(placeOf(statement.pointer).bytes)) {
    for (const [at, vector] of loadLanes(values, statement).entries())
      values.assign(targets[at]!, vector, merges);
    return;
  }
  const [place] = reach(values, statement);
  for (const [at, target] of targets.entries()) {
    const value = memory(scalarAccess('load', target.type), past(place!, at * sizeOf(target.type)));
    values.assignUniform(target, value, merges);
  }
}

function store(values: Values, statement: Store): void {
  if (![placeOf(statement.pointer).bytes, ...statement.values].every((each) => values.isUniform(each))) {
    storeLanes(values, statement);
    return;
  }
  const [place] = reach(values, statement);
  for (const [at, value] of statement.values.entries()) {
    const { type } = value;
    values.emit(memory(scalarAccess('store', type), past(place!, at * sizeOf(type)), values.scalar(value)));
  }
}

function update(values: Values, statement: Atomic): void {
  const { target, operands } = statement;
  const { lanes, divergence } = values.tables;
  const held = valueTypeOf(target.type);
  if (lanes === 1) {
    const [place] = reach(values, statement);
    const given = operands.map((operand) => values.pin(held, values.scalar(operand)));
    values.assign(target, [updateOne(values, statement, place!, given)], false);
    return;
  }
  const { region, bytes } = plainPlaceOf(values, statement.pointer);
  const places = placesOf(values, region, bytes, false);
  const given = operands.map((operand) => pinned(values, values.vector(operand)));
  const olds = EACH_LANE.map(() => new Variable(held));
  forActiveLanes(values, (lane) => {
    const own = given.map((vector) => values.pin(held, laneOf(target.type, vector, lane)));
    values.emit(set(olds[lane]!, updateOne(values, statement, places[lane]!, own)));
  });
  values.assign(target, fromLanes(target.type, olds), divergence.merges(statement));
}

const ATOMIC_INSTRUCTIONS = { exchange: 'xchg', compareExchange: 'cmpxchg' } as const;

/** Gives the old value. */
function updateOne(values: Values, statement: Atomic, place: Address, given: readonly Code[]): Variable {
  const { op: name, target } = statement;
  const held = valueTypeOf(target.type);
  const [a, b] = given as [Code, Code];
  const after = (old: Code): Code => {
    if (name === 'compareExchange') return choose(op(`${held}.eq`, old, a), b, old);
    return name === 'exchange' ? a : scalarOperation(name, target.type, target.type, [old, a], values);
  };
  // A group runs on one thread.
  if (isGroupMemory(values, placeOf(statement.pointer).region)) {
    const old = values.copy(held, memory(`${held}.load`, place));
    values.emit(memory(`${held}.store`, place, after(old)));
    return old;
  }
  if (name !== 'min' && name !== 'max') {
    const instruction = name === 'exchange' || name === 'compareExchange' ? ATOMIC_INSTRUCTIONS[name] : name;
    return values.copy(held, atomic(`${held}.atomic.rmw.${instruction}`, place, ...given));
  }
  const [old, again] = [new Variable(held), new Label()];
  const attempt = values.nested(() => {
    values.emit(set(old, atomic(`${held}.atomic.load`, place)));
    const found = atomic(`${held}.atomic.rmw.cmpxchg`, place, old, after(old));
    values.emit(branchIf(again, op(`${held}.ne`, found, old)));
  });
  values.emit(loop(again, attempt));
  return old;
}
