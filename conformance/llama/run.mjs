// Builds and runs llama.cpp's OpenCL kernels, against Intel's CPU runtime. conformance/README.md says how.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  count,
  flag,
  jobsOption,
  readCommandLine,
  repeatable,
  setupOption,
  stop,
  text,
} from '../../harness/command-line.mjs';
import { runInChildren } from '../../harness/pool.mjs';
import { select } from '../../harness/selection.mjs';
import { setups } from '../../harness/setups.mjs';
import { launches } from './launches.mjs';

/** What llama.cpp builds nearly all its kernels with. */
const OPTIONS = '-cl-std=CL3.0 -cl-mad-enable -cl-fast-relaxed-math';
/** The sizes that its host code gives to the files that have no defaults. */
const DEFINES = [
  [/^flash_attn_(?!repack)/, '-D DK=64 -D DV=64 -D BLOCK_M=32 -D BLOCK_N=32 -D FA_SG=32'],
  [/^gemv_noshuffle/, '-D SIMDGROUP_WIDTH=64'],
  [/^gemv_noshuffle_q4_0_f32_spec/, '-D LINE_STRIDE_A=2048 -D BLOCK_STRIDE_A=16384'],
  [/^gemm_moe_q8_1/, '-D MOE_QT=80'],
];
/** Wide enough for sums in another order, and for relaxed math. */
const TOLERANCE = 1e-4;

const options = readCommandLine(
  `Compares llama.cpp's kernels with the native driver: run.mjs PATH [OPTIONS] [WORDS]
Words choose each file whose name holds one.`,
  {
    setup: repeatable(setupOption(['cpu', 'webgpu'])),
    jobs: jobsOption(),
    timeout: count('seconds that one file may take', 300),
    verbose: flag('also print what agreed, and what the native driver cannot build'),
    intel: text('FOLDER', 'a conda prefix with intel-opencl-rt, to be the native driver'),
    quick: flag('launch only the kernels that are compared'),
  },
  { takesWords: true },
);
const [path, ...words] = options.words;
const folder =
  path &&
  ['ggml/src/ggml-opencl/kernels', 'src/ggml-opencl/kernels']
    .map((part) => join(path, part))
    .find(existsSync);
if (!folder) stop('Name a checkout of llama.cpp or ggml. --help lists the options.');

const names = readdirSync(folder).flatMap((file) => /^(.*)\.cl$/.exec(file)?.[1] ?? []);
const files = select(names.map(describeFile), { words });

function describeFile(name) {
  return {
    name,
    source: readFileSync(join(folder, `${name}.cl`), 'utf8'),
    options: [OPTIONS, ...DEFINES.flatMap(([pattern, defines]) => (pattern.test(name) ? defines : []))].join(
      ' ',
    ),
    launches: launches.filter(({ file }) => file === name),
  };
}

function runAll(env, jobs) {
  return runInChildren(new URL('worker.mjs', import.meta.url), jobs, { ...options, env });
}

function print(status, name, reason) {
  if (status === 'FAIL' || status === 'DIFFERS') process.exitCode = 1;
  else if (!options.verbose && status !== 'NO REFERENCE') return;
  console.log([`${status} ${name}`, reason?.replaceAll('\n', '\n    ')].filter(Boolean).join(': '));
}

function judgeLaunch({ tolerance = TOLERANCE }, outcome, { error, results }) {
  const largest = results?.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!(largest > 0 && largest < Infinity))
    return ['NO REFERENCE', error ?? `the largest result is ${largest}`];
  if (outcome.error) return ['FAIL', outcome.error];
  const at = results.findIndex(
    (value, index) => !(Math.abs(outcome.results[index] - value) <= tolerance * largest),
  );
  return at < 0 ? ['AGREES'] : ['DIFFERS', `dst[${at}] is ${outcome.results[at]}, not ${results[at]}`];
}

function judgeFile(file, { result, crash }, reference) {
  const failure = crash ?? result.buildError;
  const problems = failure ? [failure] : result.launchErrors;
  for (const problem of problems) print('FAIL', file.name, problem);
  const agreeing = file.launches.filter((launch, at) => {
    const [status, reason] = judgeLaunch(
      launch,
      result?.outcomes?.[at] ?? { error: 'no build' },
      reference.outcomes[at],
    );
    print(status, `${file.name} ${launch.kernel}`, reason);
    return status === 'AGREES';
  });
  return { builds: !failure, works: problems.length === 0, kernels: result?.kernels ?? 0, agreeing };
}

const intel = options.intel && {
  OCL_ICD_VENDORS: resolve(options.intel, 'etc/OpenCL/vendors'),
  LD_LIBRARY_PATH: resolve(options.intel, 'lib'),
};
const reference = await runAll({ ...setups.native, ...intel }, files);
const built = files.flatMap((file, at) => {
  const { result, crash } = reference.answers[at];
  const failure = crash ?? result.buildError;
  if (failure) print('NOT BUILT BY THE REFERENCE', file.name, failure);
  return failure ? [] : [{ file, expected: result }];
});
if (built.length === 0) stop(`${reference.device} builds none of the files.`);

for (const setup of options.setup) {
  const tested = await runAll(
    setups[setup],
    built.map(({ file }) => ({ ...file, translates: !options.quick })),
  );
  const verdicts = built.map(({ file, expected }, at) => judgeFile(file, tested.answers[at], expected));
  const agreeing = verdicts.flatMap((verdict) => verdict.agreeing);

  console.log(`\nllama.cpp's kernels on ${tested.device}, against ${reference.device}`);
  console.table({
    files: files.length,
    'that the reference builds': built.length,
    'of those, built': verdicts.filter(({ builds }) => builds).length,
    ...(!options.quick && { 'with every kernel launched': verdicts.filter(({ works }) => works).length }),
    'kernels in them': verdicts.reduce((sum, { kernels }) => sum + kernels, 0),
    'launches to compare': built.flatMap(({ file }) => file.launches).length,
    agreeing: agreeing.length,
    'of those, quantised products': agreeing.filter(({ isQuantised }) => isQuantised).length,
  });
}
