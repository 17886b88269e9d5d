// Uses the package from outside the checkout, in every way that the README promises. See conformance/README.md.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { flag, readCommandLine, stop, text } from '../../harness/command-line.mjs';
import { condaPrefix } from '../../harness/material.mjs';
import { bundleChecks, checkSingleExecutable, sampleBundleCheck } from './bundles.mjs';
import { checksWithoutOptional, loadingChecks, surroundingChecks } from './checks.mjs';
import { runtimeChecks } from './runtimes.mjs';
import { installTools, makeProject, makeRepository, makeTarball, run } from './scratch.mjs';

/** A version other than the running one comes from conda-forge. */
function findNode(wanted) {
  if (!/^\d+$/.test(wanted))
    return wanted && existsSync(wanted) ? resolve(wanted) : stop(`There is no ${wanted}.`);
  if (process.version.startsWith(`v${wanted}.`)) return process.execPath;
  return join(condaPrefix('nodejs', wanted), 'bin/node');
}

let [passed, failed] = [0, 0];

/** Resolves to whether `work` succeeded. */
async function report(title, work) {
  const start = performance.now();
  try {
    await work();
    console.log(`ok    ${title} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
    passed++;
    return true;
  } catch (error) {
    console.log(`FAIL  ${title}\n${error.signal ?? ''} ${error.message}\n${error.stdout ?? ''}`);
    failed++;
    return false;
  }
}

/** Each chosen Node runs the `checks`. Those in `once` bring their own runtime. */
async function checkProject({ title, name, source, flags = [], checks = loadingChecks, once = {} }) {
  const folder = join(scratch, 'projects', title.replaceAll(',', ''));
  if (!(await report(`${title}: install`, () => makeProject(folder, name, source, flags)))) return;
  await tools;
  const projectOn = (node) => ({
    folder,
    backends,
    run: ([program, ...words], env) =>
      run(folder, [program === 'node' ? node : program, ...words], {
        node,
        env: { STRICTCL_BACKEND: backends.join(), ...env },
      }),
  });
  for (const node of nodes) {
    const version = (await run(folder, [node, '--version'])).stdout.trim();
    for (const [way, check] of Object.entries(checks))
      await report(`${title}, Node ${version}: ${way}`, () => check(projectOn(node)));
  }
  for (const [way, check] of Object.entries(once))
    await report(`${title}: ${way}`, () => check(projectOn(process.execPath)));
}

async function checkTarball() {
  await report('npm start in a fresh clone', async () => {
    assert.match((await run(repository, ['npm', 'start'])).stdout, /: correct/);
  });
  let source;
  const isPacked = await report('npm pack', async () => {
    source = await makeTarball(repository);
  });
  if (!isPacked) return;
  const common = { source, flags: ['--ignore-scripts'] };
  await Promise.all([
    checkProject({
      ...common,
      title: 'tarball',
      name: 'strictcl',
      checks: { ...loadingChecks, ...surroundingChecks, ...(quick ? sampleBundleCheck : bundleChecks) },
      once: quick ? {} : { 'single executable': checkSingleExecutable, ...runtimeChecks },
    }),
    checkProject({ ...common, title: 'tarball, aliased', name: 'node-opencl' }),
    checkProject({
      source,
      flags: [...common.flags, '--omit=optional'],
      title: 'tarball, nothing optional',
      name: 'strictcl',
      checks: checksWithoutOptional,
    }),
  ]);
}

async function checkGit() {
  if (!quick) await checkProject({ title: 'git', name: 'strictcl', source: gitUrl });
  await checkProject({ title: 'git, aliased', name: 'node-opencl', source: gitUrl });
}

const { quick, keep, ...lists } = readCommandLine(
  'Installs the package in scratch projects, and uses it there.',
  {
    node: text('LIST', 'major versions, or paths of node programs', '20,22,24'),
    backends: text('LIST', 'the back ends that must work', 'native,webgpu,cpu'),
    quick: flag('one install from git, one bundle, and no other runtimes'),
    keep: flag('leave the scratch folder in place'),
  },
);
const backends = lists.backends.split(',');
const nodes = lists.node.split(',').map(findNode);

const scratch = mkdtempSync(join(tmpdir(), 'strictcl-package-'));
process.on('exit', () =>
  keep ? console.log(`Kept ${scratch}`) : rmSync(scratch, { recursive: true, force: true }),
);
process.on('SIGINT', () => process.exit(130));

const repository = join(scratch, 'repository');
const gitUrl = await makeRepository(repository);
const tools = report('install the tools', () => installTools(join(scratch, 'projects'), quick));
await Promise.all([checkTarball(), checkGit()]);
console.log(`${passed} passed and ${failed} failed, in ${Math.round(performance.now() / 1000)} s.`);
process.exitCode = failed > 0 ? 1 : 0;
