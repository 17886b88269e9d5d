/**
 * Puts in the values that the launch fixes, which a back end then need not supply: null buffers, samplers and sizes.
 *
 *   n = localSize.x;   =>   n = 64;
 */
import { knownValue } from '../analysis/launch-constants';
import { u32 } from '../ir/build';
import type { Pass } from '../ir/pass';
import { substituteLeaves } from '../ir/walk';
import { subGroupSizeOf } from '../sub-group-size';

export const bindLaunch: Pass = {
  name: 'bind-launch',
  run(entry, { specialisation, kernel, capabilities }) {
    if (!specialisation) return entry;
    const subGroupSize = u32(subGroupSizeOf(kernel.signature, capabilities.subGroupLanes));
    return substituteLeaves(entry, (leaf) =>
      leaf.kind === 'launch' && leaf.value === 'subGroupSize'
        ? subGroupSize
        : knownValue(leaf, specialisation),
    );
  },
};
