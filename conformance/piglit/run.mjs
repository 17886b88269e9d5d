// Runs piglit's OpenCL program tests. conformance/README.md says how.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stop } from '../../harness/command-line.mjs';
import { cacheFolder, fromOption, includeOption, unpackPackage } from '../../harness/material.mjs';
import { runInChildren } from '../../harness/pool.mjs';
import { readSelection, select } from '../../harness/selection.mjs';
import { excuseFor } from './errata.mjs';
import { readTestFile } from './test-file.mjs';

const FOLDERS = ['tests/cl/program', 'generated_tests/cl'];
const OPTIONAL_EXTENSION = /^cl_khr_(fp16|fp64|int64_)/;
/** Debian's package lacks one header that a test includes. Parameter kinds tell local from global `NULL`s. */
const extraOptions = `${includeOption(fileURLToPath(new URL('include', import.meta.url)))} -cl-kernel-arg-info`;

function findFiles(root) {
  const members = FOLDERS.map((folder) => `./usr/lib/*/piglit/${folder}`);
  unpackPackage('piglit', root, ['--strip-components=5', '--wildcards', ...members]);
  return FOLDERS.flatMap((folder) => {
    if (!existsSync(join(root, folder))) stop(`${root} is not piglit's root: it has no ${folder}.`);
    return readdirSync(join(root, folder), { recursive: true })
      .filter((name) => /\.(cl|program_test)$/.test(name))
      .sort()
      .map((name) => ({ name: join(folder, name), path: join(root, folder, name), root, extraOptions }));
  });
}

/** Whether the file needs no double, half, 64-bit atomics, OpenCL C 2.0 or particular device. */
function isPortable(config) {
  const optional = config.require_device_extensions.some((name) => OPTIONAL_EXTENSION.test(name));
  return !optional && config.clc_version_min < 20 && !config.device_regex && !config.platform_regex;
}

/** One row per `[test]` section. A file with none, which only has to build, gets one row. */
function rowsOf(file, { result, crash }) {
  const { config, tests } = readTestFile(file.path);
  const whole = result ?? { status: 'fail', reason: crash };
  const common = { file: file.name, portable: isPortable(config), isSection: tests.length > 0 };
  if (tests.length === 0) return [{ ...common, status: whole.status, reason: whole.reason }];
  return tests.map(({ name }, at) => ({
    ...common,
    ...(whole.sections ? { name, ...whole.sections[at] } : whole),
  }));
}

function describeRow(row) {
  const excuse = row.status === 'fail' && excuseFor(row);
  const reason = excuse ? `${excuse}\n${row.reason}` : row.reason;
  return [`${row.status.toUpperCase()} ${row.file}`, row.name, reason]
    .filter(Boolean)
    .join(': ')
    .replaceAll('\n', '\n    ');
}

function printRows(rows, verbose) {
  const lines = rows.filter(({ status }) => verbose || status === 'fail').map(describeRow);
  // A file that fails to build fails all its sections for one reason.
  for (const line of new Set(lines)) console.log(line);
}

function printCount(title, rows) {
  const [passed, failed, skipped] = ['pass', 'fail', 'skip'].map(
    (status) => rows.filter((row) => row.status === status).length,
  );
  const share = passed > 0 ? ` (${(Math.floor((1e4 * passed) / (passed + failed)) / 100).toFixed(2)}%)` : '';
  console.log(
    `${title}: ${passed} of ${passed + failed} pass${share}, ${failed} fail, ${skipped} more do not apply`,
  );
}

const options = readSelection("Runs piglit's OpenCL program tests.", 'file', { from: fromOption });
const files = select(findFiles(resolve(options.from ?? cacheFolder('piglit'))), options);
const { device, answers } = await runInChildren(new URL('worker.mjs', import.meta.url), files, options);
const rows = files.flatMap((file, at) => rowsOf(file, answers[at]));
const sections = rows.filter(({ isSection }) => isSection);

printRows(rows, options.verbose);
console.log(`\npiglit, ${files.length} files, on ${device}`);
printCount('Sections', sections);
printCount(
  'Sections that need no optional feature',
  sections.filter(({ portable }) => portable),
);
printCount(
  'Files that only build',
  rows.filter(({ isSection }) => !isSection),
);
const failures = rows.filter(({ status }) => status === 'fail');
const unsound = failures.filter(excuseFor).length;
if (unsound > 0) console.log(`${unsound} of the ${failures.length} failures are faults of the tests`);
if (unsound < failures.length) process.exitCode = 1;
else if (!rows.some(({ status }) => status === 'pass')) stop('Nothing passed, so nothing is shown.');
