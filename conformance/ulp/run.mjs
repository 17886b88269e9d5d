// Prints each math function's worst error beside its bound, as a Markdown table, and fails if one is over.
// Floats are compared with JavaScript's doubles. With "--setup cpu", doubles are compared with the native driver's.

import { describeResult } from '../../harness/math/error.mjs';
import { functions } from '../../harness/math/functions.mjs';
import { runInChildren } from '../../harness/pool.mjs';
import { readSelection, select } from '../../harness/selection.mjs';
import { probeSetup } from '../../harness/setups.mjs';

const INPUTS = 200_000;
const worker = new URL('worker.mjs', import.meta.url);
const options = readSelection("Prints each math function's worst error beside its bound.", 'function');
const chosen = select(functions, options);

async function measure(type, env) {
  const jobs = chosen.map(({ name }) => ({ name, type, count: INPUTS }));
  return { type, ...(await runInChildren(worker, jobs, { ...options, env })) };
}

const columns = [await measure('float', options.env)];
if (options.env.STRICTCL_BACKEND === 'cpu') {
  if (probeSetup('native')) columns.push(await measure('double', { STRICTCL_BACKEND: 'cpu,native' }));
  else console.error('Doubles are not measured, because there is no native driver to compare them with.');
}

const failures = [];
const inUlps = (error) => (error < 1000 ? error.toFixed(2) : error.toPrecision(2));

function cell({ name, bounds }, type, { result, crash }) {
  const fails = crash !== undefined || result.error > bounds[type];
  if (fails || options.verbose) console.error(`${type} ${name}: ${crash ?? describeResult(result)}`);
  if (fails) failures.push(`${type} ${name}`);
  return crash ? '**crashed**' : fails ? `**${inUlps(result.error)}**` : inUlps(result.error);
}

function allowed({ bounds }) {
  const [first, other] = new Set(columns.map(({ type }) => bounds[type]));
  if (first === Infinity) return 'any';
  return other === undefined ? first : `${first}, double ${other}`;
}

const heading = ['Function', 'Allowed', ...columns.map(({ type }) => type)];
const rows = chosen.map((fn, at) => [
  fn.name,
  allowed(fn),
  ...columns.map(({ type, answers }) => cell(fn, type, answers[at])),
]);
console.log(`Worst error in ulps over ${INPUTS} inputs and the edge cases, on ${columns[0].device}\n`);
for (const row of [heading, heading.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
console.log(
  `\n${failures.length ? `Over the bound: ${failures.join('; ')}` : 'All are within their bounds.'}`,
);
process.exitCode = failures.length ? 1 : 0;
