import { expect, test } from 'vitest';
import { differenceOf, runReference, runSeeds } from '../../fuzz/random/compare.mjs';
import { probeSetup } from '../../harness/setups.mjs';

const setup = process.env.STRICTCL_TEST_SETUP;
/** Each setup takes other programs, so that a run covers more of them. */
const firstSeed = { cpu: 1, swiftshader: 101, lavapipe: 201, webgpu: 301 }[setup];

test.skipIf(setup === 'native' || !probeSetup('native')).each(['classic', 'wide'])(
  '%s random kernels agree with the native driver, with and without the optional passes',
  async (family) => {
    const reference = await runReference(firstSeed, setup === 'cpu' ? 6 : 3, { family });
    for (const options of ['', '-cl-opt-disable']) {
      const { outcomes } = await runSeeds(setup, reference.seeds, { family, options });
      const differences = outcomes.map((outcome, at) => differenceOf(reference.outcomes[at], outcome));
      expect(differences).toEqual(reference.seeds.map(() => null));
    }
  },
);
