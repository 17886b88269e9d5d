/**
 * Links checked units and lowers them to the IR.
 *
 * Needs:   units that were checked without errors.
 * Leaves:  a kernel for each one defined, over just the functions that kernels reach. Nothing is optimised.
 * Refuses: missing, duplicate and mismatched symbols, and recursion across units.
 */

import type { Diagnostics } from '../../diagnostics';
import { argumentRegion, pointerTo } from '../../ir/build';
import type { Expr, IrFunction, IrModule } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import type { Target } from '../../target';
import { orderCalls } from '../check/call-graph';
import { libraryFor } from '../check/library';
import { signatureOf } from '../check/signatures';
import type { Callee, CheckedUnit, UserFunction } from '../check/tree';
import { lanesOf, type RecordDeclaration, scalarOf, type Type } from '../check/types';
import { lowerFunction } from './calls';
import { libraryEnvironment, SharedEnvironment } from './environment';
import { withGlobalsArgument } from './globals';
import { Linker } from './link';
import { DoubleNarrowing } from './narrow-doubles';

export function lowerProgram(
  units: readonly CheckedUnit[],
  target: Target,
  diagnostics: Diagnostics,
): IrModule {
  const linker = new Linker(units, diagnostics);
  const kernelsOf = (unit: CheckedUnit): UserFunction[] => unit.functions.filter(({ kernel }) => kernel);
  const reached = orderCalls(
    units.flatMap(kernelsOf),
    (callee, at) => linker.functionFor(callee, at),
    diagnostics,
  );
  diagnostics.stopOnErrors();

  const lowered = new Map<Callee | null, IrFunction>();
  const environment: SharedEnvironment = new SharedEnvironment(
    {
      functionFor: (callee) =>
        lowered.get(linker.functionFor(callee, callee.location)) ?? environment.functionFor(callee.builtin!),
      variableFor: (variable, location) => linker.variableFor(variable, location),
    },
    Boolean(target.trackUninitialised),
    target.softDoubles ? new DoubleNarrowing(target.fusedFma, diagnostics) : null,
  );
  for (const callee of reached) lowered.set(callee, lowerFunction(callee, callee.body!, environment));
  const { globals } = environment;
  const initialiser = globals.initialiser();
  diagnostics.stopOnErrors();

  // Emitters relax a kernel with all that it calls, so one strict unit keeps them all strict.
  const math = {
    unsafeMath: units.every(({ options }) => options.unsafeMath),
    finiteMath: units.every(({ options }) => options.finiteMath),
  };
  const helperOf =
    ({ options }: CheckedUnit) =>
    (name: string) =>
      libraryEnvironment.functionFor(libraryFor(target, options).overloads(name)[0]!);
  const parameterTypes = units.flatMap(kernelsOf).flatMap((kernel) => kernel.parameterTypes);
  const lastingTypes = [
    ...parameterTypes.flatMap((type) => (type.kind === 'pointer' ? [type.target] : [])),
    ...[...globals.starts.keys()].map(({ type }) => type),
  ];
  const sharesConstants = lastingTypes.some((type) => holdsConstantPointer(type, new Set()));
  const kernels = units.flatMap((unit) =>
    kernelsOf(unit).map((kernel) => ({
      signature: signatureOf(kernel, unit.options),
      entry: entryOf(kernel, lowered.get(kernel)!),
      ...math,
      sharedConstants: sharesConstants ? environment.allocations : [],
      optimise: !unit.options.unoptimised,
      verify: Boolean(target.verify),
      helper: helperOf(unit),
    })),
  );
  const printing = { printfSites: environment.printf.sites, printfStrings: environment.printf.strings };
  if (globals.size === 0) return { kernels, ...printing, globals: null };

  const model = kernels[0]!;
  const signature = { ...model.signature, name: initialiser.name, parameters: [], requiredGroupSize: null };
  return {
    kernels: kernels.map(withGlobalsArgument),
    ...printing,
    globals: {
      bytes: globals.bytes(),
      initialiser:
        initialiser.body.length > 0 ? withGlobalsArgument({ ...model, signature, entry: initialiser }) : null,
    },
  };
}

/** Whether memory of this type, or any that it leads to, can hold a pointer into the constant space. */
function holdsConstantPointer(type: Type, seen: Set<RecordDeclaration>): boolean {
  if (type.kind === 'pointer')
    return type.target.space === 'constant' || holdsConstantPointer(type.target, seen);
  if (type.kind === 'array') return holdsConstantPointer(type.element, seen);
  if (type.kind !== 'record' || seen.has(type.record)) return false;
  seen.add(type.record);
  return type.record.layout?.fields.some((field) => holdsConstantPointer(field.type, seen)) ?? false;
}

function entryOf({ name, parameterTypes, location }: UserFunction, callee: IrFunction): IrFunction {
  const operands = parameterTypes.flatMap(argumentLanes);
  return {
    name,
    parameters: [],
    results: [],
    body: [{ kind: 'call', callee, operands, targets: [], location }],
  };
}

function argumentLanes(parameter: Type, index: number): Expr[] {
  const type = scalarOf(parameter);
  if (type === 'ptr') return [pointerTo(argumentRegion(index))];
  return Array.from({ length: lanesOf(parameter) }, (_, lane) => ({
    kind: 'argument',
    type,
    index,
    offset: lane * sizeOf(type),
  }));
}
