/** Chooses among functions of one name as clang does: the best for some argument, and no worse for any. */

import type { Location } from '../../diagnostics';
import { needOf } from './absences';
import type { Checker } from './checker';
import { convertsImplicitly, dropsQualifiers, promotedType, reachesSpace } from './conversions';
import { holdsDouble, isDeclaredDouble } from './declared-doubles';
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
/** More than the arguments that fit can cost together. */
const MISFIT = 1000;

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
  const chosen = best(matches) ?? best(matches.filter(({ callee }) => callee.kind === 'user'));
  if (chosen && (sound.length > 0 || chosen.kind === 'user' || checker.dialect.isFromFormat1)) return chosen;

  const { name } = candidates[0]!;
  const call = `'${name}(${types.map((type) => spell(type)).join(', ')})'`;
  if (sound.length === 0) {
    // Where a device lacks the right overload, `atom_add(longs, 1)` must not settle for the one on ints.
    const need = needOfOverload(checker, name, values);
    if (need) checker.reject(location, `call to ${call} ${need}`);
    if (chosen) return chosen;
    const nearest = nearestFirst(checker, fitting[0] ? fitting : candidates, values);
    checker.reject(location, `no matching function for call to ${call}`, ...notesOn(nearest));
  }
  // What builds where literals are floats must also build where they are doubles, and no other double may lose digits.
  const keepsDouble = values.some(isDeclaredDouble) && !checker.dialect.isFromFormat1;
  const bestOf = (takesDouble: boolean) =>
    best(matches.filter(({ callee }) => callee.parameterTypes.some(holdsDouble) === takesDouble));
  const [inDouble, narrower] = [keepsDouble ? bestOf(true) : undefined, bestOf(false)];
  const settled = inDouble ?? narrower;
  if (!settled) {
    const advice = 'cast its arguments to the types of one candidate';
    checker.reject(location, `call to ${call} is ambiguous: ${advice}`, ...notesOn(unbeaten(matches)));
  }
  const rival = narrower?.parameterTypes[Math.max(types.findIndex(holdsDouble), 0)];
  const other = rival?.kind === 'number' ? rival.element : 'float';
  checker.diagnostics.warning(
    location,
    `call to ${call} is ambiguous between ${other} and double; using ${inDouble ? 'double' : other}`,
  );
  return settled;
}

/** What another device or version has that would take these values. */
function needOfOverload(checker: Checker, name: string, values: readonly Expression[]): string | null {
  if (checker.inLibrary) return null;
  if (values.some(({ type }) => type.kind === 'image' && type.name.endsWith('_depth_t')))
    return 'needs cl_khr_depth_images, which this compiler lacks';
  const takesValues = (callee: Callee): boolean =>
    callee.parameterTypes.length === values.length &&
    values.every((value, at) => costOf(checker, value, callee, at) < costs.wrongPointee);
  return needOf(checker.dialect, (library) => library.overloads(name).some(takesValues));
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

/** By how many arguments do not fit, and then by the cost of the others. */
function nearestFirst(checker: Checker, callees: readonly Callee[], values: readonly Expression[]): Callee[] {
  const distanceOf = (callee: Callee): number =>
    values
      .slice(0, callee.parameterTypes.length)
      .reduce((sum, value, at) => sum + Math.min(costOf(checker, value, callee, at), MISFIT), 0);
  return callees.toSorted((a, b) => distanceOf(a) - distanceOf(b));
}

const isNoWorse = (a: Match, b: Match): boolean => a.costs.every((cost, at) => cost <= b.costs[at]!);

/** Those between which a call is ambiguous. */
function unbeaten(matches: readonly Match[]): Callee[] {
  const isBeaten = (match: Match): boolean =>
    matches.some((other) => isNoWorse(other, match) && !isNoWorse(match, other));
  return matches.filter((match) => !isBeaten(match)).map(({ callee }) => callee);
}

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
