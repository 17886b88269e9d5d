// The manual's samples print what their comments say. Those of one page continue one another.
import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { command } from '../../harness/c-programs.mjs';
import { typeErrors } from '../support/typescript.mjs';

const root = new URL('../../', import.meta.url);
const textOf = (path) => readFileSync(new URL(path, root), 'utf8');
const samplesOf = (page) => [...textOf(page).matchAll(/^```js\r?\n(.*?)^```/gms)].map(([, code]) => code);

const pages = ['README.md', ...readdirSync(new URL('docs/', root)).map((name) => `docs/${name}`)];
const needsCpu = 'docs/memory.md';
const tutorial = 'docs/tutorial.md';
const hasSamples = (page) => page.endsWith('.md') && page !== tutorial && samplesOf(page).length > 0;

for (const page of pages.filter(hasSamples)) {
  // That page shows shared virtual memory, which only cpu is sure to have.
  test.runIf(page !== needsCpu || process.env.STRICTCL_BACKEND === 'cpu')(page, () => {
    const script = samplesOf(page).join('\n');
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

/** A scratch project that has the package installed. */
function createProject() {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-tutorial-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(fileURLToPath(root), join(folder, 'node_modules/strictcl'), 'junction');
  return folder;
}

test('the typed samples compile, bundle, and print what they say', () => {
  const cwd = createProject();
  const text = (textOf('README.md') + textOf('docs/typed-kernels.md')).replaceAll('\r', '');
  const blocks = (language) =>
    [...text.matchAll(new RegExp(`^\`{3}${language}\\n(.*?)^\`{3}`, 'gms'))].map(([, code]) => code);
  const script = blocks('ts').join('\n');
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'particles.cl'), blocks('c')[0]);
  writeFileSync(join(cwd, 'main.ts'), script);
  const node = (...args) =>
    execFileSync(process.execPath, args, {
      cwd,
      env: { ...process.env, FORCE_COLOR: '0' },
      encoding: 'utf8',
    });
  node(command, .../`npx strictcl (types .*?)`/.exec(text)[1].split(' '));
  rmSync(join(cwd, 'particles.cl'));
  if (process.env.STRICTCL_BACKEND === 'cpu') expect(typeErrors(cwd, 'main.ts')).toBe('');
  buildSync({
    absWorkingDir: cwd,
    entryPoints: ['main.ts'],
    outfile: 'out.js',
    bundle: true,
    format: 'esm',
    packages: 'external',
  });
  const comments = [...script.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
  expect(comments.length).toBeGreaterThan(1);
  expect(node('out.js').trimEnd().split('\n')).toEqual(comments);
});

/** A diff's lines as they are before (`-`) or after (`+`) it. */
const sideOf = (diff, sign) =>
  diff
    .split('\n')
    .filter((line) => line[0] === ' ' || line[0] === sign)
    .map((line) => line.slice(1))
    .join('\n');

test('a reader who follows the tutorial sees what it shows', () => {
  const cwd = createProject();
  const here = process.env.STRICTCL_BACKEND;
  const blocks = textOf(tutorial)
    .replaceAll('\r', '')
    .matchAll(/^```(js|c|json|diff|console)\n(.*?)^```/gms);
  const ran = [];

  for (const [, language, text] of blocks) {
    if (language === 'console') {
      const [, settings, args, shown] = /^\$ (.*?)node (.*?)\n(.*)/s.exec(text);
      const given = Object.fromEntries([...settings.matchAll(/(\w+)=(\S+)/g)].map((match) => match.slice(1)));
      const env = { ...process.env, FORCE_COLOR: '0', ...given };
      // A step that needs a driver runs in that driver's setup.
      if (![here, 'cpu', 'null'].includes(env.STRICTCL_BACKEND)) continue;
      const printed = execFileSync(process.execPath, args.split(' '), { cwd, env, encoding: 'utf8' });
      expect(printed.trim()).toBe(shown.trim());
      ran.push(given.STRICTCL_BACKEND);
    } else if (language === 'diff') {
      const kernel = join(cwd, 'reverse.cl');
      writeFileSync(kernel, readFileSync(kernel, 'utf8').replace(sideOf(text, '-'), sideOf(text, '+')));
    } else {
      writeFileSync(join(cwd, language === 'json' ? 'small-gpu.json' : /^\/\/ (.*)/.exec(text)[1]), text);
    }
  }
  expect(ran).toEqual(expect.arrayContaining([here, 'cpu', 'null']));
});
