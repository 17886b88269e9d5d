// The ways in which a project uses the package. Each takes `{ folder, backends, run }`, and throws if it fails.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const tool = (path) => `../node_modules/${path}`;

export async function expectJob(project, file, env) {
  const { stdout, stderr } = await project.run(['node', file], env);
  assert.match(stdout, /job done/);
  return stderr;
}

/** Hides the addons of a dependency, as on a system for which it has none. */
async function withoutAddons(project, dependency, work) {
  const modules = join(project.folder, 'node_modules');
  const addons = readdirSync(modules, { recursive: true })
    .filter((path) => path.endsWith('.node') && path.includes(dependency))
    .map((path) => join(modules, path));
  assert.notEqual(addons.length, 0);
  for (const path of addons) renameSync(path, `${path}.hidden`);
  try {
    await work();
  } finally {
    for (const path of addons) renameSync(`${path}.hidden`, path);
  }
}

const survivesWithout = (dependency, lost) => (project) =>
  withoutAddons(project, dependency, async () => {
    const others = project.backends.filter((name) => name !== lost).join();
    await expectJob(project, 'require.cjs', { STRICTCL_BACKEND: others });
    await expectJob(project, 'require.cjs', { STRICTCL_BACKEND: undefined });
    await assert.rejects(expectJob(project, 'require.cjs', { STRICTCL_BACKEND: lost }), {
      code: 1,
      stderr: new RegExp(`the ${lost} back end cannot start: .*${dependency}`, 'i'),
    });
  });

/** What could depend on the package's name or source. */
export const loadingChecks = {
  CommonJS: (project) => expectJob(project, 'require.cjs'),
  'ES modules': (project) => expectJob(project, 'import.mjs', { STRICTCL_BACKEND: 'cpu' }),

  async TypeScript(project) {
    await project.run(['node', tool('typescript/bin/tsc')]);
    await expectJob(project, 'out/typed.mjs', { STRICTCL_BACKEND: 'cpu' });
  },

  async 'the command'(project) {
    const command = (...words) => project.run([join(project.folder, 'node_modules/.bin/strictcl'), ...words]);
    writeFileSync(join(project.folder, 'wave.cl'), 'kernel void wave(global float *x) { *x = sin(*x); }');
    assert.match((await command('info', '--list', 'cpu')).stdout, /strictcl cpu/);
    assert.match((await command('check', 'wave.cl')).stdout, /kernel void wave\(global float \*x\)/);
    assert.match((await command('translate', 'wave.cl')).stdout, /@compute/);
  },
};

export const surroundingChecks = {
  'worker threads': (project) => expectJob(project, 'threads.cjs'),
  'vitest, forks': (project) =>
    project.run(['node', tool('vitest/vitest.mjs'), 'run', 'vitest', '--pool=forks']),
  'vitest, threads': (project) =>
    project.run(['node', tool('vitest/vitest.mjs'), 'run', 'vitest', '--pool=threads']),
  jest: (project) =>
    project.run([
      'node',
      tool('jest/bin/jest.js'),
      '--testRegex=jest.spec.cjs',
      '--cacheDirectory=../jest-cache',
    ]),
  'without Dawn': survivesWithout('webgpu', 'webgpu'),
  'without koffi': survivesWithout('koffi', 'native'),

  async 'without drivers, quietly'(project) {
    if (process.platform !== 'linux') return;
    const none = join(project.folder, 'no-drivers');
    const env = {
      STRICTCL_BACKEND: undefined,
      OCL_ICD_VENDORS: none,
      VK_DRIVER_FILES: none,
      VK_ICD_FILENAMES: none,
    };
    assert.equal(await expectJob(project, 'require.cjs', env), '');
  },
};

/** For a project that was installed with --omit=optional. */
export const checksWithoutOptional = {
  ...loadingChecks,
  CommonJS: (project) => expectJob(project, 'app-require.cjs', { STRICTCL_BACKEND: 'cpu,null' }),

  async 'the default is cpu, quietly'(project) {
    assert.equal(await expectJob(project, 'require.cjs', { STRICTCL_BACKEND: undefined }), '');
  },

  async 'what is missing is named'(project) {
    for (const [backend, name] of Object.entries({ native: 'koffi', webgpu: 'webgpu' })) {
      assert.ok(!existsSync(join(project.folder, 'node_modules', name)));
      await assert.rejects(expectJob(project, 'require.cjs', { STRICTCL_BACKEND: backend }), {
        stderr: new RegExp(
          `the ${backend} back end cannot start: the optional package "${name}" is not installed`,
        ),
      });
    }
    await assert.rejects(project.run(['node', 'node_modules/.bin/strictcl', 'run', '--', 'true']), {
      stderr: /^strictcl run cannot start: the optional package "koffi" is not installed/,
    });
  },
};
