import type { KernelSignature } from './signature';

/** A ballot is one word. */
export const MAX_SUB_GROUP_SIZE = 32;
/** What a kernel may require, on any device. The least is also WebGPU's. */
export const SUB_GROUP_SIZES = [4, 8, 16, MAX_SUB_GROUP_SIZE] as const;

/** @param lanes As `Capabilities.subGroupLanes`. */
export function subGroupSizeOf({ requiredSubGroupSize }: KernelSignature, lanes: number): number {
  return requiredSubGroupSize ?? Math.min(lanes || MAX_SUB_GROUP_SIZE, MAX_SUB_GROUP_SIZE);
}
