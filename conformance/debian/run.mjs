// Builds and launches the kernels of six Debian packages, and compares them with the native driver.
import { resolve } from 'node:path';
import { requireSetup, stop } from '../../harness/command-line.mjs';
import { cacheFolder, fromOption } from '../../harness/material.mjs';
import { runInChildren } from '../../harness/pool.mjs';
import { readSelection, select } from '../../harness/selection.mjs';
import { setups } from '../../harness/setups.mjs';
import { findDifference } from './compare.mjs';
import { ILL_CONDITIONED } from './ill-conditioned.mjs';
import { findPrograms } from './programs.mjs';

const options = readSelection('Compares the kernels of six Debian packages with the native driver.', 'file', {
  from: fromOption,
});
requireSetup('native');
const programs = select(findPrograms(resolve(options.from ?? cacheFolder('debian'))), options);

function runAll(title, env, jobs) {
  console.error(title);
  return runInChildren(new URL('worker.mjs', import.meta.url), jobs, { ...options, env });
}

function print(status, name, reason) {
  const excuse = status === 'DIFFERS' && ILL_CONDITIONED.get(name);
  if (status === 'FAIL' || (status === 'DIFFERS' && !excuse)) process.exitCode = 1;
  if (!options.verbose && (status === 'AGREES' || status === 'LAUNCHED')) return;
  console.log([`${status} ${name}`, reason?.replaceAll('\n', '\n    '), excuse].filter(Boolean).join(': '));
}

function judgeKernel(outcome, reference) {
  if (outcome.error) return ['FAIL', outcome.error];
  if (!outcome.changed) return ['LAUNCHED', 'no launch was found that is sound and changes memory'];
  if (reference.error) return ['NO REFERENCE', `${reference.error}`];
  const difference = findDifference(outcome.changed, reference.changed);
  return difference ? ['DIFFERS', difference] : ['AGREES'];
}

/** Prints the file's lines, and gives its status and those of its kernels. */
function judgeProgram(program, { result, crash }, reference) {
  const failure = crash ?? result.buildError;
  if (failure) {
    const status = /error: .*cl_khr_fp64/.test(failure) ? 'DOUBLE' : 'FAIL';
    print(status, program.name, status === 'FAIL' ? failure : 'needs cl_khr_fp64');
    return { ...program, status, kernels: [] };
  }
  const kernels = Object.entries(result.kernels).map(([name, outcome]) => {
    const [status, reason] = judgeKernel(
      outcome,
      reference.result?.kernels?.[name] ?? {
        error: reference.crash ?? reference.result.buildError ?? 'its program has no such kernel',
      },
    );
    print(status, `${program.name} ${name}`, reason);
    return status;
  });
  return { ...program, status: kernels.includes('FAIL') ? 'FAIL' : 'WORKS', kernels };
}

function summarise(files) {
  const kernels = files.flatMap((file) => file.kernels);
  const countFiles = (status) => files.filter((file) => file.status === status).length;
  const countKernels = (status) => kernels.filter((each) => each === status).length;
  return {
    files: files.length,
    'need double': countFiles('DOUBLE'),
    work: countFiles('WORKS'),
    kernels: kernels.length,
    agree: countKernels('AGREES'),
    differ: countKernels('DIFFERS'),
    'not compared': countKernels('LAUNCHED'),
    'no reference': countKernels('NO REFERENCE'),
  };
}

const checked = { ...setups.cpu, STRICTCL_CHECK: 'races,uninit' };
const chosen = await runAll(
  'Choosing launches that have no fault',
  checked,
  programs.map((program) => ({ ...program, task: 'choose' })),
);
for (const [at, { result, crash }] of chosen.answers.entries()) {
  const failure = crash ?? result.buildError;
  if (failure) print('FAIL', programs[at].name, `on cpu, while choosing launches: ${failure}`);
}
const jobs = programs.map((program, at) => ({
  ...program,
  task: 'launch',
  launches: chosen.answers[at].result?.kernels ?? {},
}));
const tested = await runAll('Launching', options.env, jobs);
const reference = await runAll('Launching on the reference', setups.native, jobs);
const files = programs.map((program, at) => judgeProgram(program, tested.answers[at], reference.answers[at]));

console.log(`\nDebian's kernels on ${tested.device}, against ${reference.device}`);
const packages = [...new Set(files.map((file) => file.package))];
const rows = packages.map((name) => [name, summarise(files.filter((file) => file.package === name))]);
const all = summarise(files);
console.table({ ...Object.fromEntries(rows), all });
if (all.agree + all.differ === 0 && !process.exitCode) stop('No kernel could be compared.');
