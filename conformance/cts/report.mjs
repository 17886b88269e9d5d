// The Markdown that describes a run. Each row is a subtest with its `result`, if it has one.
import { leftOut } from './suites.mjs';
import { isFailure } from './verdict.mjs';

const STATUSES = ['pass', 'fail', 'timeout', 'skip', undefined];

const countsOf = (rows) =>
  STATUSES.map((status) => rows.filter(({ result }) => result?.status === status).length);
const tableRow = (cells) => `| ${cells.join(' | ')} |`;
const section = (title, lines) => (lines.length > 0 ? ['', `## ${title}`, '', ...lines] : []);

/** A log's text stays text, whatever Markdown it holds. */
const code = (text) => `\`${text.replaceAll('`', "'")}\``;

function modeOf(rows) {
  const args = [...new Set(rows.map((row) => row.args))].filter(Boolean).map(code).join(', ');
  return [rows[0].isReduced ? 'reduced' : 'as listed', args].filter(Boolean).join(': ');
}

function table(rows) {
  const suiteRow = (suite) => {
    const own = rows.filter((row) => row.suite === suite);
    return tableRow([suite.name, modeOf(own), ...countsOf(own)]);
  };
  return [
    tableRow(['Suite', 'Mode', 'Passed', 'Failed', 'Timed out', 'Skipped', 'Not run']),
    '|---|---|--:|--:|--:|--:|--:|',
    ...[...new Set(rows.map(({ suite }) => suite))].map(suiteRow),
    tableRow(['Total', '', ...countsOf(rows)]),
  ];
}

function share(title, rows) {
  const [passed, failed, timedOut] = countsOf(rows);
  const ran = passed + failed + timedOut;
  if (ran === 0) return [];
  return [
    '',
    `${title}, ${passed} of ${ran} pass (${(Math.floor((1e4 * passed) / ran) / 100).toFixed(2)}%).`,
  ];
}

const describe = ({ name, result }) => `- ${code(name)}: ${result.cause ? code(result.cause) : 'skipped'}`;

function comparison(rows, { folder, results }) {
  const passedThere = rows.filter(({ name }) => results.get(name)?.status === 'pass');
  const lost = passedThere.filter(({ result }) => result && result.status !== 'pass').map(describe);
  const notRun = passedThere.filter(({ result }) => !result).length;
  if (notRun > 0) lost.push(`- ${notRun} that have not run here`);
  return section(`Passed in ${folder}, but not here`, lost.length > 0 ? lost : ['None.']);
}

export function report(rows, { setup, device, notBuilt, against }) {
  const wholeSubtests = rows.filter(({ suite }) => !suite.cases);
  const unsteady = rows.filter(({ result }) => result?.failedInBatch);
  return [
    `# The CTS on ${setup}: ${device}`,
    '',
    ...table(rows),
    ...share('Of the subtests that ran', rows),
    ...(wholeSubtests.length < rows.length ? share('Without the cases of conversions', wholeSubtests) : []),
    ...section('Left out', [
      ...Object.entries(leftOut).map(([name, reason]) => `- ${name}: ${reason}`),
      ...(notBuilt.length > 0 ? [`- Not built: ${notBuilt.join(', ')}`] : []),
    ]),
    ...section('Failures', rows.filter(({ result }) => isFailure(result?.status)).map(describe)),
    ...section(
      'Failed in a batch, but not alone',
      unsteady.map(({ name }) => `- ${code(name)}`),
    ),
    ...(against ? comparison(rows, against) : []),
    '',
  ].join('\n');
}
