// The manual's samples print what their comments say. Those of one page continue one another.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = new URL('../../', import.meta.url);
const textOf = (path) => readFileSync(new URL(path, root), 'utf8');
const samplesOf = (page) => [...textOf(page).matchAll(/^```js\r?\n(.*?)^```/gms)].map(([, code]) => code);

const pages = ['README.md', ...readdirSync(new URL('docs/', root)).map((name) => `docs/${name}`)];
const continuesReadme = 'docs/memory.md';

for (const page of pages.filter((path) => path.endsWith('.md') && samplesOf(path).length > 0)) {
  // That page shows shared virtual memory, which only cpu is sure to have.
  test.runIf(page !== continuesReadme || process.env.STRICTCL_BACKEND === 'cpu')(page, () => {
    const script = [...(page === continuesReadme ? samplesOf('README.md') : []), ...samplesOf(page)].join(
      '\n',
    );
    const comments = [...script.matchAll(/console\.log\(.*\); \/\/ (.*)/g)];
    const printed = execFileSync(
      process.execPath,
      [`--input-type=${/^import /m.test(script) ? 'module' : 'commonjs'}`],
      {
        cwd: fileURLToPath(root),
        env: { ...process.env, FORCE_COLOR: '0' },
        input: script,
        encoding: 'utf8',
        timeout: 100_000,
      },
    );
    expect(comments.length).toBeGreaterThanOrEqual(samplesOf(page).length);
    expect(printed.trimEnd().split('\n')).toEqual(comments.flatMap(([, lines]) => lines.split(', then ')));
  });
}

test('the first sample of strictcl/compute is the vector add of the examples, in under ten lines', () => {
  const [sample] = samplesOf('docs/compute.md');
  expect(textOf('examples/compute-vector-add.mjs')).toBe(sample);
  expect(sample.trimEnd().split('\n').length).toBeLessThan(10);
});
