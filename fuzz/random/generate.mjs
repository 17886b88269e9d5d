// Makes one well-defined OpenCL C program from a seed. All its names hold the seed, so that many can share a build.
import { Chance } from '../../harness/chance.mjs';
import { borderlineProgram } from './borderline/program.mjs';
import { plainProgram } from './plain/program.mjs';
import { tangledProgram } from './tangled/program.mjs';

/**
 * Gives `{ kernel, source, global, local, isAliased, earlier }`. Every kernel takes four buffers, of which it may write the last
 * three. If it is aliased, the last two are the same. `earlier` is a kernel to launch first, as
 * `{ kernel, isReversed }`; if it is reversed, it takes the buffers in the opposite order.
 */
export function generateProgram(seed) {
  const chance = new Chance(Math.imul(seed, 0x2c1b_3c6d));
  return [plainProgram, tangledProgram, borderlineProgram][seed % 3](chance, seed);
}
