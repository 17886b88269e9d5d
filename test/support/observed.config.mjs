// The validation tests on the null back end, observed for `npm run coverage` and for docs/entry-points.md.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { setups } from '../../harness/setups.mjs';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    env: { ...setups.null, STRICTCL_TEST_SETUP: 'null' },
    include: ['test/api/**/*.test.mjs', 'test/null/*features.test.mjs'],
    // Only calls with an expected outcome count, and random ones have none.
    exclude: ['**/*random*'],
    setupFiles: ['test/support/observer.mjs'],
    reporters: ['dot'],
    testTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
