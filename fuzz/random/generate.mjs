// Makes one well-defined OpenCL C program from a seed. All its names hold the seed, so that many can share a build.
import { Chance } from '../../harness/chance.mjs';
import { borderlineProgram } from './borderline/program.mjs';
import { plainProgram } from './plain/program.mjs';
import { tangledProgram } from './tangled/program.mjs';
import { modernProgram, wideProgram } from './wide/program.mjs';

export const families = {
  classic: [plainProgram, tangledProgram, borderlineProgram],
  wide: [wideProgram],
  modern: [modernProgram],
};

/**
 * Gives `{ kernel, source, global, local, isAliased, earlier, launches, options }`. Every kernel takes four buffers, of which it may write the last
 * three. If it is aliased, the last two are the same. `earlier` is a kernel to launch first, as
 * `{ kernel, isReversed }`; if it is reversed, it takes the buffers in the opposite order. `launches`, if there are several,
 * each have `{ scalars, offset }`. `options` are for the build, and the same throughout a family.
 */
export function generateProgram(seed, family = 'classic') {
  const generators = families[family];
  return generators[seed % generators.length](new Chance(Math.imul(seed, 0x2c1b_3c6d)), seed);
}
