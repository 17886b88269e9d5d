/**
 * Makes `mem_fence` out of what WGSL has. Its only fences are barriers, which the whole group must reach, and Dawn gives
 * its atomics no ordering.
 *
 * In a kernel with a fence, every access to memory that the fence covers is atomic, so that no cache or register holds
 * it back, and gives a value once it has taken effect: a store is an exchange. Those values are gathered in `arrived`.
 * A fence turns that into a zero, which each later access adds to its index, and so cannot start before.
 *
 *   a[i] = x; mem_fence(...); y = b[j];   =>   arrived |= atomicExchange(&a[i + gate], x); gate = arrived & zero;
 *                                              y = atomicLoad(&b[j + gate]); arrived |= y;
 */
import type { Expr, IrFunction } from '../../ir/ir';
import { forEachStatement } from '../../ir/walk';
import type { Parameters } from './parameters';

export type SharedSpace = 'workgroup' | 'storage';

/** CLK_LOCAL_MEM_FENCE, and CLK_GLOBAL_MEM_FENCE with CLK_IMAGE_MEM_FENCE. */
const flagsOf = { workgroup: 1, storage: 2 | 4 };

export function coversSpace(flags: Expr, space: SharedSpace): boolean {
  return flags.kind !== 'constant' || (Number(flags.value) & flagsOf[space]) !== 0;
}

export function fencedSpaces(functions: readonly IrFunction[]): Set<SharedSpace> {
  const spaces = new Set<SharedSpace>();
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      if (statement.kind !== 'fence') return;
      for (const space of ['workgroup', 'storage'] as const)
        if (coversSpace(statement.flags, space)) spaces.add(space);
    });
  }
  return spaces;
}

export const FENCE_VARIABLES = [
  '// A fence makes later accesses wait for earlier ones: `gate` is always 0, but depends on all that has arrived.',
  'var<private> arrived: u32;',
  'var<private> gate: u32;',
];

export const fenceCode = (parameters: Parameters): string =>
  `gate = arrived & ${parameters.opaqueBits(0, 'u32')};`;

export const behindGate = (index: string): string => `(${index} + gate)`;

/** @param value An i32 or u32 that an atomic operation gave. */
export const noteArrival = (value: string): string => `arrived |= u32(${value});`;
