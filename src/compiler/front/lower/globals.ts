/**
 * Program-scope variables in the global address space. They all lie in one buffer, which each kernel of the program gets
 * as a last, implicit argument. Later passes and the emitters see only that.
 */
import { roundUp } from '../../../common/size3';
import type { Location } from '../../diagnostics';
import { argumentRegion, offset, pointerTo, u32 } from '../../ir/build';
import type { Allocation, Expr, IrFunction, IrKernel, Store } from '../../ir/ir';
import { substituteLeaves } from '../../ir/walk';
import type { KernelParameter } from '../../signature';
import type { Variable } from '../check/tree';
import { sizeOfType } from '../check/types';

/** Stands for the buffer until it is known which kernel's argument that is. */
const UNNUMBERED = argumentRegion(-1);

const PARAMETER: KernelParameter = {
  kind: 'buffer',
  name: 'program-scope variables',
  typeName: 'uchar*',
  addressSpace: 'global',
  access: 'none',
  typeQualifiers: 0,
  isImplicit: true,
};

export class Globals {
  /** Of each variable that the program uses, in order. */
  readonly starts = new Map<Variable, number>();
  size = 0;

  constructor(
    private readonly definitionOf: (variable: Variable, location: Location) => Variable | null,
    private readonly constantFor: (variable: Variable, location: Location) => Allocation,
  ) {}

  pointerTo(wanted: Variable, location: Location): Expr {
    const variable = this.definitionOf(wanted, location);
    if (variable && !this.starts.has(variable)) {
      const start = roundUp(this.size, variable.align);
      this.starts.set(variable, start);
      this.size = start + Math.max(1, sizeOfType(variable.type));
    }
    return offset(pointerTo(UNNUMBERED), u32(variable ? this.starts.get(variable)! : 0));
  }

  /**
   * Stores the pointers among the initial values, whose addresses are only known at a launch. Call it once, after all
   * functions are lowered: it adds the variables that only such a pointer leads to.
   */
  initialiser(): IrFunction {
    const body: Store[] = [];
    for (const [{ initial, location }, start] of this.starts) {
      for (const [at, { target, offset: bytes }] of initial?.pointers ?? []) {
        const base =
          target.type.space === 'global'
            ? this.pointerTo(target, location)
            : pointerTo(this.constantFor(target, location));
        const pointer = offset(pointerTo(UNNUMBERED), u32(start + at));
        const align = (start + at) % 4 === 0 ? 4 : 1;
        body.push({
          kind: 'store',
          pointer,
          values: [offset(base, u32(bytes))],
          align,
          volatile: false,
          location,
        });
      }
    }
    return { name: 'initialise', parameters: [], results: [], body };
  }

  /** The initial values, but for the pointers. */
  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.size);
    for (const [{ initial }, start] of this.starts) if (initial) bytes.set(initial.bytes, start);
    return bytes;
  }
}

export function withGlobalsArgument(kernel: IrKernel): IrKernel {
  const { parameters } = kernel.signature;
  const own = pointerTo(argumentRegion(parameters.length));
  return {
    ...kernel,
    signature: { ...kernel.signature, parameters: [...parameters, PARAMETER] },
    entry: substituteLeaves(kernel.entry, (leaf) =>
      leaf.kind === 'region' && leaf.region === UNNUMBERED ? own : leaf,
    ),
  };
}
