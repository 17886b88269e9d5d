/** Chooses among functions of one name as clang does: the best for some argument, and no worse for any. */
import type { Location } from '../../diagnostics';
import type { Checker } from './checker';
import { convertsImplicitly, dropsQualifiers, promotedType, reachesSpace } from './conversions';
import { spell } from './spelling';
import type { Callee, Expression } from './tree';
import { isHalf, isVector, type PointerType, sameType, sameTypes, type Type } from './types';

const costs = {
  exact: 0,
  qualification: 1,
  promotion: 4,
  conversion: 5,
  widening: 6,
  lostQualifier: 7,
  wrongPointee: 8,
  none: Infinity,
};
const MAX_NOTES = 6;

interface Match {
  readonly callee: Callee;
  readonly costs: readonly number[];
}

export function resolveOverload(
  checker: Checker,
  candidates: readonly Callee[],
  values: readonly Expression[],
  location: Location,
): Callee {
  const types = values.map((value) => value.type);
  const exact = candidates.find((callee) => sameTypes(callee.parameterTypes, types));
  if (exact) return exact;

  const fitting = withoutStrayHalves(
    candidates.filter((callee) => callee.parameterTypes.length === values.length),
    types,
  );
  const viable = matchesOf(checker, fitting, values);
  const sound = viable.filter((match) => !match.costs.includes(costs.wrongPointee));
  const matches = sound.length > 0 ? sound : viable;
  const callees = matches.map(({ callee }) => callee);
  const chosen = best(matches) ?? best(matches.filter(({ callee }) => callee.kind === 'user'));
  if (chosen) return chosen;

  const call = `'${candidates[0]!.name}(${types.map((type) => spell(type)).join(', ')})'`;
  if (sound.length === 0) {
    checker.reject(
      location,
      `no matching function for call to ${call}`,
      ...notesOn(fitting[0] ? fitting : candidates),
    );
  }
  // What builds where literals are floats must also build where they are doubles.
  const inFloat = best(matches.filter(({ callee }) => !callee.parameterTypes.some(holdsDouble)));
  if (!inFloat) {
    checker.reject(location, `call to ${call} is ambiguous`, ...notesOn(callees));
  }
  checker.diagnostics.warning(location, `call to ${call} is ambiguous between float and double; using float`);
  return inFloat;
}

/** A call without halves means the same on devices with and without them: `sqrt(2)` does not turn ambiguous. */
function withoutStrayHalves(callees: readonly Callee[], types: readonly Type[]): readonly Callee[] {
  if (types.some(isHalf)) return callees;
  const others = callees.filter(
    ({ kind, result, parameterTypes }) => kind === 'user' || ![result, ...parameterTypes].some(isHalf),
  );
  return others.length > 0 ? others : callees;
}

function matchesOf(checker: Checker, callees: readonly Callee[], values: readonly Expression[]): Match[] {
  return callees
    .map((callee) => ({ callee, costs: values.map((value, at) => costOf(checker, value, callee, at)) }))
    .filter((match) => !match.costs.includes(costs.none));
}

const holdsDouble = (type: Type): boolean => type.kind === 'number' && type.element === 'double';

function notesOn(candidates: readonly Callee[]): string[] {
  const notes = candidates
    .slice(0, MAX_NOTES)
    .map(
      ({ name, parameterTypes }) =>
        `candidate: ${name}(${parameterTypes.map((type) => spell(type)).join(', ')})`,
    );
  return candidates.length > MAX_NOTES
    ? [...notes, `and ${candidates.length - MAX_NOTES} more candidates`]
    : notes;
}

function best(matches: readonly Match[]): Callee | undefined {
  const isNoWorse = (a: Match, b: Match): boolean => a.costs.every((cost, at) => cost <= b.costs[at]!);
  const leader = matches.reduce((a, b) => (isNoWorse(a!, b) ? a : b), matches[0]);
  const beats = (other: Match): boolean =>
    isNoWorse(leader!, other) &&
    (!isNoWorse(other, leader!) || sameTypes(leader!.callee.parameterTypes, other.callee.parameterTypes));
  return matches.every(beats) ? leader?.callee : undefined;
}

function costOf(checker: Checker, value: Expression, callee: Callee, position: number): number {
  const [from, to] = [value.type, callee.parameterTypes[position]!];
  if (sameType(from, to)) return costs.exact;
  if (!convertsImplicitly(checker, value, to)) {
    return from.kind === 'pointer' && to.kind === 'pointer' ? pointerCost(checker, from, to) : costs.none;
  }
  if (isVector(to)) return costs.widening;
  if (from.kind !== 'number') return costs.conversion;
  const isPromotion = sameType(promotedType(from), to) || (from.element === 'float' && holdsDouble(to));
  return isPromotion ? costs.promotion : costs.conversion;
}

function pointerCost(checker: Checker, from: PointerType, to: PointerType): number {
  const [source, destination] = [from.target, to.target];
  if (!reachesSpace(from, to, checker.inLibrary)) return costs.none;
  if (!sameType(source, destination)) {
    return source.kind === 'void' || destination.kind === 'void' ? costs.conversion : costs.wrongPointee;
  }
  if (dropsQualifiers(from, to)) return costs.lostQualifier;
  const added = [
    source.space !== destination.space,
    !source.isConst && destination.isConst,
    !source.isVolatile && destination.isVolatile,
  ];
  return costs.qualification * added.filter(Boolean).length;
}
