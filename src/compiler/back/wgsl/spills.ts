/**
 * Chooses the private variables that live in a storage buffer. WGSL sets a variable to zero word by word, which takes
 * lavapipe 4 ms a word to compile, and NVIDIA's driver refuses more than 12 KiB of variables.
 */
import { roundUp } from '../../../common/size3';
import type { Allocation } from '../../ir/ir';

/** WGSL only promises 8 KiB, which must also hold the small variables. */
const MAX_BYTES_KEPT = { software: 2 << 10, standard: 6 << 10, hardware: 12 << 10 };
/** Smaller variables mostly end up in registers. */
const LEAST_SPILLED_SIZE = 256;

export function chooseSpills(
  variables: readonly Allocation[],
  software: boolean,
  standard = false,
): Allocation[] {
  const large = variables.filter(({ size }) => size >= LEAST_SPILLED_SIZE).sort((a, b) => a.size - b.size);
  let room = MAX_BYTES_KEPT[software ? 'software' : standard ? 'standard' : 'hardware'];
  return large.filter(({ size }) => {
    room -= size;
    return room < 0;
  });
}

/** What one work-item needs of the buffer. */
export const spillSize = (spills: readonly Allocation[]): number =>
  spills.reduce((sum, { size }) => sum + roundUp(size, 4), 0);
