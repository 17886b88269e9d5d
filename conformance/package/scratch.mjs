// Makes what a user would have: the package's sources, its tarball, and projects that depend on them.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const consumer = fileURLToPath(new URL('consumer', import.meta.url));
const { devDependencies } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));

/** Without what `npm run` adds, which would lead npm and Node back to the checkout. */
const outsideEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|STRICTCL_|NODE_PATH)/.test(name),
  ),
);

/** Resolves to `{ stdout, stderr }`, and rejects unless the status is 0. */
export function run(cwd, [program, ...words], { env = {}, node = process.execPath } = {}) {
  const PATH = [
    dirname(node),
    ...process.env.PATH.split(delimiter).filter((folder) => !folder.startsWith(checkout)),
  ].join(delimiter);
  return promisify(execFile)(program, words, {
    cwd,
    env: { npm_config_prefer_offline: 'true', ...outsideEnv, PATH, ...env },
    timeout: 900_000,
    killSignal: 'SIGKILL',
  });
}

/** A git repository of the working tree as it stands, committed or not. */
export async function makeRepository(folder) {
  const { stdout } = await run(checkout, [
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const file of stdout.split('\0').filter((path) => path && existsSync(join(checkout, path))))
    cpSync(join(checkout, file), join(folder, file));
  const settings = ['user.name=strictcl', 'user.email=', 'commit.gpgsign=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  for (const words of [['init'], ['add', '.'], ['commit', '--no-verify', '-m', 'Working tree']])
    await run(folder, ['git', ...settings, ...words]);
  return `git+${pathToFileURL(folder)}`;
}

export async function makeTarball(repository) {
  await run(repository, ['npm', 'pack']);
  return `file:${join(
    repository,
    readdirSync(repository).find((name) => name.endsWith('.tgz')),
  )}`;
}

function install(folder, dependencies, flags) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  return run(folder, ['npm', 'install', '--no-audit', '--no-fund', ...flags]);
}

/** Projects in folders under `folder` find these too. */
export function installTools(folder, quick) {
  const versions = ['typescript', '@types/node', 'vitest', 'esbuild'].map((name) => [
    name,
    devDependencies[name],
  ]);
  const others = { jest: '^30', ...(quick ? {} : { webpack: '^5', postject: '1.0.0-alpha.6' }) };
  return install(folder, { ...Object.fromEntries(versions), ...others }, ['--ignore-scripts']);
}

/** A project with the files of consumer/, which depends on `source` under `name`. */
export async function makeProject(folder, name, source, flags) {
  await install(folder, { [name]: source }, flags);
  for (const file of readdirSync(consumer)) {
    const text = readFileSync(join(consumer, file), 'utf8');
    writeFileSync(join(folder, file), text.replaceAll(/(?<=['`])strictcl/g, name));
  }
}
