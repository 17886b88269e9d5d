// Runs node-opencl's mocha suite, and the examples of its npm package, against `strictcl`.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyPeer, installed, root, write } from './workspace.mjs';

const strictcl = `require(${JSON.stringify(root)})`;

function redirect(copy) {
  write(join(copy, 'package.json'), '{ "type": "commonjs" }');
  write(join(copy, 'lib', 'opencl.js'), `module.exports = ${strictcl};`);
  // One test loads the addon directly, through the `bindings` package.
  write(join(copy, 'node_modules', 'bindings', 'index.js'), `module.exports = () => ${strictcl};`);
}

export function runNodeOpenclSuite(checkout, env) {
  const copy = copyPeer('node-opencl', checkout, ['test']);
  redirect(copy);
  const report = join(copy, 'report.json');
  const mocha = [installed('mocha', 'bin', 'mocha.js'), '--no-config', '--expose-gc', '--timeout', '20000'];
  const reporter = ['--reporter', 'json', '--reporter-option', `output=${report}`];
  const { signal, stderr } = spawnSync(process.execPath, [...mocha, ...reporter, 'test'], {
    cwd: copy,
    env,
    encoding: 'utf8',
    timeout: 900_000,
  });
  if (!existsSync(report)) throw new Error(`mocha ended without a report:\n${stderr}`);

  const { passes, failures, pending } = JSON.parse(readFileSync(report, 'utf8'));
  const explain = ({ message, reason }) => (reason ? `${message}: ${reason}` : message);
  return [
    ...passes.map((test) => ({ title: test.fullTitle, outcome: 'passed' })),
    ...pending.map((test) => ({ title: test.fullTitle, outcome: 'skipped' })),
    ...failures.map((test) => ({ title: test.fullTitle, outcome: 'failed', detail: explain(test.err) })),
    ...(signal ? [{ title: 'the exit', outcome: 'failed', detail: `${signal}\n${stderr}` }] : []),
  ];
}

const sums = `C = ${Array.from({ length: 10 }, (_, at) => 3 * at).join(', ')}`;

/** What each example prints when its arithmetic is right. */
const rightAnswers = {
  'saxpy.js': `=${2 * (512 * 1024 - 1) + 1} should be`,
  'square.js': `is : ${99 ** 2} should be`,
  'square_events.js': `is : ${99 ** 2}`,
  'vector_add.js': sums,
  'vector_add_mapped.js': sums,
};

export function runNodeOpenclExamples(env) {
  const copy = copyPeer('node-opencl-examples', installed('node-opencl'), ['examples']);
  redirect(copy);
  const cwd = join(copy, 'examples');
  return Object.entries(rightAnswers).map(([title, answer]) => {
    const run = spawnSync(process.execPath, [title], { cwd, env, encoding: 'utf8', timeout: 120_000 });
    if (run.status !== 0) return { title, outcome: 'failed', detail: run.error?.message ?? run.stderr };
    if (run.stdout.includes(answer)) return { title, outcome: 'passed' };
    return { title, outcome: 'failed', detail: `"${answer}" is not in its output: ${run.stdout}` };
  });
}
