// Runs @node-3d/opencl's node:test suite against `strictcl/node-3d`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { copyPeer, root, write } from './workspace.mjs';

export function runNode3dSuite(checkout, env) {
  const copy = copyPeer('node-3d', checkout, ['ts', 'examples']);
  const entry = pathToFileURL(join(root, 'dist', 'api', 'node-3d', 'entry.mjs'));
  write(join(copy, 'package.json'), '{ "type": "module" }');
  write(join(copy, 'tsconfig.json'), '{}');
  write(join(copy, 'ts', 'index.ts'), `export * from ${JSON.stringify(entry)};`);
  return readdirSync(join(copy, 'ts'))
    .filter((name) => name.endsWith('.test.ts'))
    .flatMap((name) => runFile(copy, name, env));
}

function runFile(copy, name, env) {
  console.error(`  ${name}`);
  const reporter = new URL('./reporter.mjs', import.meta.url);
  const run = spawnSync(
    process.execPath,
    ['--import', 'tsx', `--test-reporter=${reporter}`, join('ts', name)],
    {
      cwd: copy,
      env,
      encoding: 'utf8',
      timeout: 300_000,
    },
  );
  const results = [...run.stdout.matchAll(/^result (.*)$/gm)].map(([, json]) => JSON.parse(json));
  const explained =
    run.status === 0 || (run.status === 1 && results.some((test) => test.outcome === 'failed'));
  if (explained) return results;
  return [...results, { title: name, outcome: 'failed', detail: run.error?.message ?? run.stderr }];
}
