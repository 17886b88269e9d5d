// Writes docs/entry-points.md from what the validation tests really provoke. With --check, only compares it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandBufferCodes } from './command-buffer-codes.mjs';
import { excuses } from './excuses.mjs';
import { features, unsupported } from './features.mjs';
import { listedCodes } from './listed-codes.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const page = join(root, 'docs/entry-points.md');
const backends = ['native', 'webgpu', 'cpu', 'null'];
const allCodes = { ...listedCodes, ...commandBufferCodes };

/** Runs the tests. Returns lines such as `clFinish CL_SUCCESS`. */
function observeOutcomes() {
  const vitest = join(dirname(createRequire(import.meta.url).resolve('vitest/package.json')), 'vitest.mjs');
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  const file = join(folder, 'outcomes');
  try {
    const run = spawnSync(process.execPath, [vitest, 'run', '--config', 'test/support/observed.config.mjs'], {
      cwd: root,
      env: { ...process.env, STRICTCL_OUTCOMES: file },
      stdio: 'inherit',
    });
    if (run.status !== 0) throw new Error('The validation tests fail.');
    return [...new Set(readFileSync(file, 'utf8').split('\n'))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function describeEntryPoint(name, outcomes) {
  const seen = outcomes.filter((line) => line.startsWith(`${name} `)).map((line) => line.split(' CL_')[1]);
  const missing = allCodes[name].split(' ').filter((code) => code && !seen.includes(code));
  return {
    name,
    hasControl: seen.includes('SUCCESS') || unsupported.includes(name),
    tested: seen.filter((code) => code !== 'SUCCESS').sort(),
    missing: missing.map((code) => ({
      code,
      excuse: excuses.find(({ calls, codes }) => calls.test(name) && codes.test(code)),
    })),
  };
}

function supportOn(backend, name) {
  if (unsupported.includes(name)) return 'no';
  const feature = features.find(({ calls }) => calls.test(name));
  if (!feature || feature.builtIn.includes(backend)) return 'yes';
  return { native: 'driver', null: 'profile' }[backend] ?? 'no';
}

function render(entryPoints) {
  const used = excuses.filter((excuse) =>
    entryPoints.some(({ missing }) => missing.some((m) => m.excuse === excuse)),
  );
  const rows = entryPoints.map(({ name, tested, missing }) => [
    `\`${name}\``,
    ...backends.map((backend) => supportOn(backend, name)),
    tested.join(', '),
    missing.map(({ code, excuse }) => `${code} (${used.indexOf(excuse) + 1})`).join(', '),
  ]);
  const total = (list) => entryPoints.reduce((sum, entryPoint) => sum + entryPoint[list].length, 0);
  return `# Entry points

All ${Object.keys(listedCodes).length} entry points of OpenCL 3.0, and the ${Object.keys(commandBufferCodes).length} of [command buffers](command-buffers.md), exist and are validated on
every back end. The tests provoke ${total('tested')} pairs of an
entry point and an error code, each entry point beside a call that passes. Of the pairs that the specification lists,
${total('missing')} are not provoked, for the reasons below the table. \`CL_OUT_OF_RESOURCES\` and \`CL_OUT_OF_HOST_MEMORY\`, which nearly
every entry point lists, appear only where a test provokes them.

\`npm run docs:entry-points\` writes this page from the calls that the tests make on the \`null\` back end, and \`npm test\`
fails if it is out of date.

| Cell | Meaning |
|---|---|
| yes | It works. |
| driver | It works if the driver's device has the optional feature. |
| profile | It works if \`STRICTCL_PROFILE\` gives the device the feature. |
| no | It gives the error that the specification sets for a device without the feature. |

| Entry point | ${backends.join(' | ')} | Codes tested | Not provoked |
|---|---|---|---|---|---|---|
${rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}

## Why a code is not provoked

${used.map(({ reason }, at) => `${at + 1}. ${reason}`).join('\n')}
`;
}

const outcomes = observeOutcomes();
const entryPoints = Object.keys(allCodes).map((name) => describeEntryPoint(name, outcomes));
const gaps = entryPoints.flatMap(({ name, hasControl, missing }) => [
  ...(hasControl ? [] : [`${name} has no passing call`]),
  ...missing
    .filter(({ excuse }) => !excuse)
    .map(({ code }) => `${name} has no test and no reason for CL_${code}`),
]);
if (gaps.length > 0) throw new Error(`The tests have gaps:\n${gaps.join('\n')}`);

const text = render(entryPoints);
if (!process.argv.includes('--check')) writeFileSync(page, text);
else if (readFileSync(page, 'utf8') !== text) {
  throw new Error('docs/entry-points.md is out of date: run "npm run docs:entry-points".');
}
