// The ignored folder where the peers' files are copied and their test tools are installed.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheFolder } from '../../harness/material.mjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));
const workspace = cacheFolder('peers');

const packages = { mocha: '10.8.2', chai: '4.5.0', tsx: '4.19.2', 'node-opencl': '0.4.5' };

/** Install scripts stay off: node-opencl is only wanted for its examples, and does not compile. */
export function installPackages() {
  if (Object.keys(packages).every((name) => existsSync(installed(name)))) return;
  console.error(`Installing ${Object.keys(packages).join(', ')} into ${workspace}`);
  write(join(workspace, 'package.json'), JSON.stringify({ private: true, dependencies: packages }));
  const options = [
    '--prefix',
    workspace,
    '--ignore-scripts',
    '--legacy-peer-deps',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', ['install', ...options], { cwd: workspace, stdio: ['ignore', 'ignore', 'inherit'] });
}

export function installed(...path) {
  return join(workspace, 'node_modules', ...path);
}

/** A fresh copy of some folders of a peer. */
export function copyPeer(name, source, folders) {
  const copy = join(workspace, name);
  rmSync(copy, { recursive: true, force: true });
  for (const folder of folders) {
    const from = join(source, folder);
    if (!existsSync(from))
      throw new Error(`${source} has no folder "${folder}". Is it a checkout of the peer?`);
    cpSync(from, join(copy, folder), { recursive: true });
  }
  return copy;
}

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
