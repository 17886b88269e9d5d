/**
 * Puts in the values that the launch fixes, which a back end then need not supply: null buffers, samplers and sizes.
 *
 *   n = localSize.x;   =>   n = 64;
 */
import { knownValue } from '../analysis/launch-constants';
import type { Pass } from '../ir/pass';
import { substituteLeaves } from '../ir/walk';

export const bindLaunch: Pass = {
  name: 'bind-launch',
  run: (entry, { specialisation }) =>
    specialisation ? substituteLeaves(entry, (leaf) => knownValue(leaf, specialisation)) : entry,
};
