import assert from 'node:assert/strict';

/** A number, truth value or text of the JavaScript API, as `clinfo --raw` prints it. */
const asPrinted = (value) =>
  ({ true: 'CL_TRUE', false: 'CL_FALSE' })[value] ?? [value].flat().join(' ').trim();

const COMPARED =
  /_(NAME|VENDOR|VENDOR_ID|PROFILE|VERSION|SIZES?|WIDTH|HEIGHT|DEPTH|ARGS|SUPPORT|AVAILABLE|BITS|UNITS|DIMENSIONS|ALIGN|SAMPLERS|LITTLE)$|_VECTOR_WIDTH_/;
const LEAST_COMPARED = 50;

function assertNoErrors(stdout) {
  assert.deepEqual(stdout.match(/^.*(<.*error.*>|size mismatch).*$/gim) ?? [], [], 'A query failed.');
}

/** The answers about the first platform and its first device, by the names of the queries. */
function readAnswers(stdout) {
  const lines = [...stdout.matchAll(/^(?:\[.*?\])? +CL_(\w+) *(.*)$/gm)];
  return new Map(lines.reverse().map(([, query, answer]) => [query, answer.trim()]));
}

export const clinfo = {
  name: 'clinfo',
  title: 'clinfo',
  packages: ['clinfo'],
  checked: 'No query fails, and the answers are those of the JavaScript API',
  checks: ({ run, device }) => ({
    async report() {
      const { stdout } = await run(['clinfo']);
      assertNoErrors(stdout);
      const context = /clCreateContext\(NULL, \.\.\.\) \[default\] +(.*)/.exec(stdout)?.[1];
      assert.match(context ?? '', /^Success/, 'No context was made on the default platform.');
      assert.match(stdout, /Preferred work group size multiple \(kernel\) +[1-9]/, 'No kernel was built.');
    },
    async answers() {
      const { stdout } = await run(['clinfo', '--raw']);
      assertNoErrors(stdout);
      const answers = readAnswers(stdout);
      const queries = [...answers.keys()].filter(
        (query) => query in device && COMPARED.test(query) && !query.endsWith('_WITH_VERSION'),
      );
      assert.ok(queries.length >= LEAST_COMPARED, `Only ${queries.length} answers can be compared.`);
      const differences = queries.flatMap((query) => {
        const [printed, expected] = [answers.get(query), asPrinted(device[query])];
        const isSame = printed === expected || Number(printed) === device[query];
        return isSame ? [] : [`${query} is "${printed}", not "${expected}".`];
      });
      assert.ok(differences.length === 0, differences.join(' '));
    },
  }),
};
