/**
 * Links checked units and lowers them to the IR.
 *
 * Needs:   units that were checked without errors, for a target with 32-bit addresses.
 * Leaves:  a kernel for each one defined, over just the functions that kernels reach. Nothing is optimised.
 * Refuses: missing, duplicate and mismatched symbols, and recursion across units.
 */
import { orderCalls } from '../check/call-graph';
import { signatureOf } from '../check/signatures';
import type { Callee, CheckedUnit, UserFunction } from '../check/tree';
import { lanesOf, scalarOf, type Type } from '../check/types';
import { CompilationStopped, type Diagnostics } from '../diagnostics';
import { argumentRegion, pointerTo } from '../ir/build';
import type { Expr, IrFunction, IrKernel, IrModule } from '../ir/ir';
import { sizeOf } from '../ir/scalar';
import type { Target } from '../target';
import type { LanguageOptions } from '../token';
import { lowerFunction } from './calls';
import { SharedEnvironment } from './environment';
import { Linker } from './link';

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
  if (diagnostics.errorCount > 0) throw new CompilationStopped();

  const lowered = new Map<Callee | null, IrFunction>();
  const environment = new SharedEnvironment(
    {
      functionFor: (callee) => lowered.get(linker.functionFor(callee, callee.location))!,
      variableFor: (variable, location) => linker.variableFor(variable, location),
    },
    Boolean(target.trackUninitialised),
  );
  for (const callee of reached) lowered.set(callee, lowerFunction(callee, callee.body!, environment));
  if (diagnostics.errorCount > 0) throw new CompilationStopped();

  const kernels = units.flatMap((unit) =>
    kernelsOf(unit).map((kernel) => lowerKernel(kernel, lowered.get(kernel)!, unit.options)),
  );
  return { kernels, printfSites: environment.printf.sites, printfStrings: environment.printf.strings };
}

function lowerKernel(kernel: UserFunction, callee: IrFunction, options: LanguageOptions): IrKernel {
  const operands = kernel.parameterTypes.flatMap(argumentLanes);
  const call = { kind: 'call', callee, operands, targets: [], location: kernel.location } as const;
  return {
    signature: signatureOf(kernel, options),
    entry: { name: kernel.name, parameters: [], results: [], body: [call] },
    unsafeMath: options.unsafeMath,
    finiteMath: options.finiteMath,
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
