// Translates Debian's kernels with strictcl/compiler, and gives each shader to Dawn with none of its toggles.
import { resolve } from 'node:path';
import { oneOf, repeatable, stop } from '../../harness/command-line.mjs';
import { cacheFolder, fromOption } from '../../harness/material.mjs';
import { runInChildren } from '../../harness/pool.mjs';
import { readSelection, select } from '../../harness/selection.mjs';
import { findPrograms, PACKAGE_NAMES } from './programs.mjs';

const options = readSelection("Checks that Debian's kernels translate to standard WGSL.", 'file', {
  from: fromOption,
  package: repeatable(oneOf(PACKAGE_NAMES, PACKAGE_NAMES)),
});
const programs = select(
  findPrograms(resolve(options.from ?? cacheFolder('debian')), options.package),
  options,
);
const { device, answers } = await runInChildren(
  new URL('standard-worker.mjs', import.meta.url),
  programs,
  options,
);

const kernels = programs.flatMap((program, at) => {
  const { result, crash } = answers[at];
  const outcomes = result ?? [{ name: '', status: 'FAIL', reason: crash }];
  return outcomes.map((outcome) => ({ ...outcome, package: program.package, file: program.name }));
});
for (const { status, file, name, reason } of kernels) {
  if (status === 'FAIL') process.exitCode = 1;
  if (options.verbose || status !== 'ACCEPTED')
    console.log(
      [`${status} ${file} ${name}`, reason?.trim().replaceAll('\n', '\n    ')].filter(Boolean).join(': '),
    );
}

function summarise(some) {
  const count = (test) => some.filter(test).length;
  return {
    kernels: some.length,
    'default limits': count(({ status }) => status === 'ACCEPTED'),
    'raised limits': count(({ status }) => status === 'RAISED'),
    refused: count(({ status }) => status === 'REFUSED'),
    failed: count(({ status }) => status === 'FAIL'),
    'with barriers': count(({ hasBarriers }) => hasBarriers),
  };
}

if (kernels.length === 0) stop('No kernel was found.');
console.log(`\nDebian's kernels as standard WGSL, on ${device}`);
const rows = options.package.map((name) => [
  name,
  summarise(kernels.filter((each) => each.package === name)),
]);
console.table({ ...Object.fromEntries(rows), all: summarise(kernels) });
