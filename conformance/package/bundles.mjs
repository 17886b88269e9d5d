// Checks of a project that is shipped as one file. They have the form of those in checks.mjs.
import assert from 'node:assert/strict';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expectJob } from './checks.mjs';

const ADDONS = ['koffi', 'webgpu'];
const SEA_FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

const loadTool = (project, name) => createRequire(join(project.folder, 'package.json'))(name);

/** Each has the settings that docs/shipping.md gives, and resolves to its warnings and errors. */
const bundlers = {
  async esbuild(project, { entry, folder, name, isModule, minify }) {
    const { warnings } = await loadTool(project, 'esbuild').build({
      entryPoints: [entry],
      outfile: join(folder, name),
      bundle: true,
      platform: 'node',
      format: isModule ? 'esm' : 'cjs',
      minify,
    });
    return warnings;
  },

  async webpack(project, { entry, folder, name, isModule, minify }) {
    const { compilation } = await promisify(loadTool(project, 'webpack'))({
      context: project.folder,
      entry,
      output: { path: folder, filename: name, module: isModule },
      experiments: { outputModule: isModule },
      target: 'node20',
      mode: minify ? 'production' : 'development',
    });
    return [...compilation.errors, ...compilation.warnings];
  },
};

/** Gives the bundle's path, in a folder from which the project's packages cannot be found. */
async function makeBundle(project, bundler, { isModule, minify }, title) {
  const folder = `${project.folder} as ${title}`;
  const name = isModule ? 'app.mjs' : 'app.cjs';
  if (!existsSync(join(folder, name))) {
    const entry = join(project.folder, isModule ? 'app-import.mjs' : 'app-require.cjs');
    assert.deepEqual(await bundlers[bundler](project, { entry, folder, name, isModule, minify }), []);
    assert.deepEqual(codeFilesIn(folder), [name]);
  }
  return join(folder, name);
}

const codeFilesIn = (folder) => readdirSync(folder).filter((name) => !name.endsWith('.LICENSE.txt'));

function bundleCheck(bundler, isModule, minify) {
  const title = `${bundler}, ${isModule ? 'ES module' : 'CommonJS'}${minify ? ', minified' : ''}`;
  async function check(project) {
    const bundle = await makeBundle(project, bundler, { isModule, minify }, title);
    const modules = join(bundle, '../node_modules');
    if (mkdirSync(modules, { recursive: true })) {
      for (const name of ADDONS)
        symlinkSync(join(project.folder, 'node_modules', name), join(modules, name), 'junction');
    }
    await expectJob(project, bundle);
  }
  return [title, check];
}

export const bundleChecks = Object.fromEntries(
  Object.keys(bundlers).flatMap((bundler) =>
    [false, true].flatMap((isModule) =>
      [false, true].map((minify) => bundleCheck(bundler, isModule, minify)),
    ),
  ),
);

/** The one that takes most from a CommonJS package: `require`, `__filename` and the names of functions. */
export const sampleBundleCheck = Object.fromEntries([bundleCheck('esbuild', true, true)]);

/** Of the running Node, because conda-forge's keep the part to be changed in a shared library. */
export async function checkSingleExecutable(project) {
  const main = await makeBundle(project, 'esbuild', { isModule: false, minify: true }, 'executable');
  const [settings, output, program] = ['sea.json', 'sea.blob', 'app'].map((name) =>
    join(project.folder, name),
  );
  writeFileSync(settings, JSON.stringify({ main, output }));
  await project.run([process.execPath, '--experimental-sea-config', settings]);
  copyFileSync(process.execPath, program);
  const postject = ['node', '../node_modules/postject/dist/cli.js'];
  await project.run([...postject, program, 'NODE_SEA_BLOB', output, '--sentinel-fuse', SEA_FUSE]);
  const alone = join(main, '../app');
  renameSync(program, alone);
  rmSync(main);
  assert.match((await project.run([alone], { STRICTCL_BACKEND: 'cpu,null' })).stdout, /job done/);
}
