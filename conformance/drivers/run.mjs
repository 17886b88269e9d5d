// Runs the API and device tests on OpenCL drivers other than the system's. See conformance/README.md.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { jobsOption, oneOf, readCommandLine, repeatable, stop, text } from '../../harness/command-line.mjs';
import { cacheFolder, condaPrefix } from '../../harness/material.mjs';
import { prepareRusticl } from './rusticl.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const vendorsIn = (prefix) => ({ OCL_ICD_VENDORS: resolve(prefix, 'etc/OpenCL/vendors') });

/** Each fetches its driver, and gives the environment and the Node that find it. */
const drivers = {
  intel() {
    const prefix = options.intel ?? condaPrefix('intel-opencl-rt', '2026.2');
    return { env: { ...vendorsIn(prefix), LD_LIBRARY_PATH: resolve(prefix, 'lib') } };
  },
  pocl: () => ({ env: vendorsIn(condaPrefix('pocl-cpu', '7.1')) }),
  rusticl: prepareRusticl,
};

const options = readCommandLine(
  'Runs the API and device tests on other OpenCL drivers. Further words choose test files instead.',
  {
    driver: repeatable(oneOf(Object.keys(drivers), Object.keys(drivers))),
    intel: text('FOLDER', 'a conda prefix with intel-opencl-rt, to use in place of fetching one'),
    jobs: jobsOption(),
  },
  { takesWords: true },
);

const DESCRIBE = `
  const cl = require('strictcl');
  const [platform] = cl.getPlatformIDs();
  const [device] = cl.getDeviceIDs(platform);
  cl.getPlatformInfo(platform, cl.PLATFORM_NAME) + ' ' + cl.getDeviceInfo(device, cl.DRIVER_VERSION)`;

function runTests(name) {
  const { node = process.execPath, env } = drivers[name]();
  const settings = {
    cwd: root,
    env: { ...process.env, ...env, STRICTCL_BACKEND: 'native' },
    encoding: 'utf8',
  };
  const probe = spawnSync(node, ['-p', DESCRIBE], settings);
  if (probe.status !== 0) stop(`The driver "${name}" cannot start.\n${probe.stderr}`);

  const report = join(reports, `${name}.json`);
  rmSync(report, { force: true });
  const files = options.words.length > 0 ? options.words : ['test/api/', 'test/device/'];
  const vitest = [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--project',
    'native',
    `--maxWorkers=${options.jobs}`,
  ];
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${report}`];
  const { status } = spawnSync(node, [...vitest, ...reporters, ...files], { ...settings, stdio: 'inherit' });
  const { numPassedTests, numFailedTests, numPendingTests } = JSON.parse(readFileSync(report, 'utf8'));
  const counts = `${numPassedTests} passed, ${numFailedTests} failed, ${numPendingTests} skipped`;
  return { hasPassed: status === 0, line: `${probe.stdout.trim()}: ${counts}` };
}

const reports = cacheFolder('driver-reports');
mkdirSync(reports, { recursive: true });
const results = options.driver.map(runTests);
for (const { hasPassed, line } of results) console.log(`${hasPassed ? 'ok  ' : 'FAIL'}  ${line}`);
process.exitCode = results.every(({ hasPassed }) => hasPassed) ? 0 : 1;
