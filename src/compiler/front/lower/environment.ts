/** The lowered functions and constants that a program's functions share. */

import type { Location } from '../../diagnostics';
import type { Allocation, ConstantContents, IrFunction } from '../../ir/ir';
import type { Callee, UserFunction, Variable } from '../check/tree';
import { lowerFunction } from './calls';
import type { Environment } from './emitter';
import { Globals } from './globals';
import type { DoubleNarrowing } from './narrow-doubles';
import type { PrintfTable } from './printf';

/** The checker keeps one library for each target and options, so these serve every build for them. */
const functions = new WeakMap<Callee, IrFunction>();

interface Definitions {
  functionFor(callee: UserFunction): IrFunction;
  variableFor(variable: Variable, location: Location): Variable | null;
}

export class SharedEnvironment implements Environment {
  readonly printf: PrintfTable = { sites: [], strings: [] };
  /** Those that `constantFor` has given, or that they point to. */
  readonly allocations: Allocation[] = [];
  readonly globals = new Globals(
    (variable, location) => this.definitions.variableFor(variable, location),
    (variable, location) => this.constantFor(variable, location),
  );
  private readonly constants = new WeakMap<Variable, Allocation>();

  constructor(
    private readonly definitions: Definitions,
    readonly tracksUninitialised: boolean,
    readonly narrowing: DoubleNarrowing | null,
  ) {}

  functionFor(callee: Callee): IrFunction {
    if (callee.kind === 'user') return this.definitions.functionFor(callee);
    if (!functions.has(callee))
      functions.set(callee, lowerFunction(callee, callee.load(), libraryEnvironment));
    return functions.get(callee)!;
  }

  /** Works through a list, as constants may point to one another in chains and rings. */
  constantFor(root: Variable, location: Location): Allocation {
    const unlinked: [Variable, ConstantContents['pointers'][number][]][] = [];
    const allocate = (wanted: Variable): Allocation => {
      const variable = this.definitions.variableFor(wanted, location) ?? wanted;
      if (!this.constants.has(variable)) {
        const contents = { bytes: variable.data?.bytes ?? new Uint8Array(), pointers: [] };
        const { name, align } = variable;
        const size = contents.bytes.length;
        this.constants.set(variable, { kind: 'allocation', name, space: 'constant', size, align, contents });
        this.allocations.push(this.constants.get(variable)!);
        unlinked.push([variable, contents.pointers]);
      }
      return this.constants.get(variable)!;
    };
    const allocation = allocate(root);
    for (const [{ data }, pointers] of unlinked) {
      for (const [at, { target, offset }] of data?.pointers ?? [])
        pointers.push({ at, target: allocate(target), offset });
    }
    return allocation;
  }
}

export const libraryEnvironment: Environment = new SharedEnvironment(
  { functionFor: (callee) => libraryEnvironment.functionFor(callee), variableFor: (variable) => variable },
  false,
  null,
);
