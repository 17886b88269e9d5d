// Uses the package from outside the checkout, in every way that the README promises. See conformance/README.md.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { flag, readCommandLine, stop, text } from '../../harness/command-line.mjs';
import { cacheFolder } from '../../harness/material.mjs';
import { loadingChecks, surroundingChecks } from './checks.mjs';
import { installTools, makeProject, makeRepository, makeTarball, run } from './scratch.mjs';

/** A version other than the running one comes from conda-forge. */
async function findNode(wanted) {
  if (!/^\d+$/.test(wanted))
    return wanted && existsSync(wanted) ? resolve(wanted) : stop(`There is no ${wanted}.`);
  if (process.version.startsWith(`v${wanted}.`)) return process.execPath;
  const prefix = cacheFolder(`node-${wanted}`);
  const node = join(prefix, 'bin/node');
  if (existsSync(node)) return node;
  console.error(`Fetching Node ${wanted} from conda-forge into ${prefix}`);
  await run('.', [
    'micromamba',
    'create',
    '-y',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    `nodejs=${wanted}`,
  ]).catch((error) =>
    stop(`${error.message}\nInstall micromamba, or give --node the path of a Node ${wanted}.`),
  );
  return node;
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

async function checkProject({ title, name, source, flags = [], checks = loadingChecks }) {
  const folder = join(scratch, 'projects', title.replaceAll(',', ''));
  if (!(await report(`${title}: install`, () => makeProject(folder, name, source, flags)))) return;
  await tools;
  for (const node of nodes) {
    const version = (await run(folder, [node, '--version'])).stdout.trim();
    const runThere = ([program, ...words], env) =>
      run(folder, [program === 'node' ? node : program, ...words], {
        node,
        env: { STRICTCL_BACKEND: backends.join(), ...env },
      });
    for (const [way, check] of Object.entries(checks))
      await report(`${title}, Node ${version}: ${way}`, () => check({ folder, backends, run: runThere }));
  }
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
      checks: { ...loadingChecks, ...surroundingChecks },
    }),
    checkProject({ ...common, title: 'tarball, aliased', name: 'node-opencl' }),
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
    quick: flag('install from git once, under the alias'),
    keep: flag('leave the scratch folder in place'),
  },
);
const backends = lists.backends.split(',');
const nodes = [];
for (const wanted of lists.node.split(',')) nodes.push(await findNode(wanted));

const scratch = mkdtempSync(join(tmpdir(), 'strictcl-package-'));
process.on('exit', () =>
  keep ? console.log(`Kept ${scratch}`) : rmSync(scratch, { recursive: true, force: true }),
);
process.on('SIGINT', () => process.exit(130));

const repository = join(scratch, 'repository');
const gitUrl = await makeRepository(repository);
const tools = report('install TypeScript, vitest and jest', () => installTools(join(scratch, 'projects')));
await Promise.all([checkTarball(), checkGit()]);
console.log(`${passed} passed and ${failed} failed, in ${Math.round(performance.now() / 1000)} s.`);
process.exitCode = failed > 0 ? 1 : 0;
