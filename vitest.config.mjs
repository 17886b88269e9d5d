import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { probeSetup, setups } from './harness/setups.mjs';

const onWebGpu = ['api', 'device', 'webgpu'];
/** The folders under test/ that run on each setup. A suite's own tests stand beside it, as NAME.FOLDER.test.mjs. */
const folders = {
  null: ['api', 'null'],
  cpu: ['api', 'device', 'cpu'],
  native: ['api', 'device', 'native'],
  swiftshader: onWebGpu,
  lavapipe: ['device'],
  webgpu: onWebGpu,
};

function availableSetups() {
  const named = process.argv.flatMap((word, at) => (process.argv[at - 1] === '--project' ? [word] : []));
  if (named.length > 0) return named.filter((name) => name in setups);

  const absent = ['native', 'swiftshader', 'lavapipe'].filter((name) => !probeSetup(name));
  if (absent.length > 0) {
    const warning = `NOT TESTED, because absent: ${absent.join(', ')}. "npm run drivers" installs them.`;
    if (process.env.STRICTCL_REQUIRE_BACKENDS) throw new Error(warning);
    const rule = '!'.repeat(warning.length);
    process.on('exit', () => console.error(`\n${rule}\n${warning}\n${rule}`));
  }
  // The default adapter is only worth a run of its own if the software ones do not already cover it.
  const adapter = probeSetup('webgpu');
  if (!adapter || (!adapter.isGpu && !absent.includes('swiftshader'))) absent.push('webgpu');
  return Object.keys(setups).filter((name) => !absent.includes(name));
}

function project(name, include, env) {
  return {
    test: {
      name,
      env: { ...env, STRICTCL_TEST_SETUP: name, STRICTCL_VERIFY: '1', STRICTCL_CACHE: '0' },
      include: include.flatMap((kind) => [`test/${kind}/**/*.test.mjs`, `conformance/**/*.${kind}.test.mjs`]),
      testTimeout: 120_000,
      hookTimeout: 120_000,
      // Node itself loads the built files, so that c8 sees them and all imports share one instance.
      server: { deps: { external: [/\/dist\//] } },
    },
  };
}

export default defineConfig({
  test: {
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      project('unit', ['unit'], setups.null),
      ...availableSetups().map((name) => project(name, folders[name], setups[name])),
    ],
  },
});
