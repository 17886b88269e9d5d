import type { Expr, IrKernel } from '../../ir/ir';
import type { Helpers } from './helpers';
import type { WgslVariant } from './interface';
import type { LaunchValues } from './launch-values';
import type { Names } from './names';
import type { Parameters } from './parameters';
import type { StoragePlan } from './storage';

/** What the writers of one shader share. */
export interface Shader {
  readonly kernel: IrKernel;
  readonly variant: WgslVariant;
  readonly names: Names;
  readonly helpers: Helpers;
  readonly parameters: Parameters;
  readonly launch: LaunchValues;
  readonly storage: StoragePlan;
  /** See `known-floats.ts`. */
  readonly mayBeKnown: (float: Expr) => boolean;
  /** See `nonzero.ts`. */
  readonly isUnknown: (integer: Expr) => boolean;
}
