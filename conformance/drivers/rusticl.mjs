// Rusticl from Debian 13, unpacked with all that it needs, because Debian 12's has no device.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { stop } from '../../harness/command-line.mjs';
import { cacheFolder } from '../../harness/material.mjs';

const SOURCE =
  'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main';
/** The driver has this path compiled in, so it gets the system's libclc. */
const LIBCLC = '/usr/lib/clc/spirv64-mesa3d-.spv';

const folder = cacheFolder('rusticl');
const files = join(folder, 'files');
const libraries = join(files, 'usr/lib/x86_64-linux-gnu');
const node = join(folder, `node-${process.version}`);
const run = (program, ...words) => execFileSync(program, words, { stdio: ['ignore', 'ignore', 'inherit'] });

/** With a state of its own in which nothing is installed, apt downloads every dependency. */
function unpack() {
  console.error(`Fetching Debian 13's mesa-opencl-icd into ${folder}`);
  const apt = join(folder, 'apt');
  for (const part of ['lists/partial', 'archives/partial']) mkdirSync(join(apt, part), { recursive: true });
  writeFileSync(join(apt, 'sources.list'), `${SOURCE}\n`);
  writeFileSync(join(apt, 'status'), '');
  const settings = [
    `Dir::Etc::SourceList=${apt}/sources.list`,
    'Dir::Etc::SourceParts=-',
    `Dir::State=${apt}`,
    `Dir::State::Status=${apt}/status`,
    `Dir::Cache=${apt}`,
  ].flatMap((setting) => ['-o', setting]);
  run('apt-get', ...settings, 'update');
  run(
    'apt-get',
    ...settings,
    'install',
    '-y',
    '--download-only',
    '--no-install-recommends',
    'mesa-opencl-icd',
  );
  for (const name of readdirSync(join(apt, 'archives')).filter((file) => file.endsWith('.deb')))
    run('dpkg', '-x', join(apt, 'archives', name), join(apt, 'files'));
  // clang looks for its headers in ../lib/clang, as seen from its library's folder.
  symlinkSync('.', join(apt, 'files/usr/lib/lib'));
  renameSync(join(apt, 'files'), files);
  rmSync(apt, { recursive: true });
}

/** The driver needs Debian 13's C library. A copy of Node that names it passes it on to its child processes too. */
function copyNode() {
  const partial = `${node}.partial`;
  copyFileSync(process.execPath, partial);
  run('patchelf', '--set-interpreter', join(libraries, 'ld-linux-x86-64.so.2'), partial);
  run('patchelf', '--force-rpath', '--set-rpath', libraries, partial);
  renameSync(partial, node);
}

export function prepareRusticl() {
  if (!existsSync(LIBCLC) || !existsSync('/usr/bin/patchelf'))
    stop('Rusticl needs "apt install libclc-15 patchelf".');
  if (!existsSync(files)) unpack();
  if (!existsSync(node)) copyNode();
  return { node, env: { OCL_ICD_VENDORS: join(files, 'etc/OpenCL/vendors'), RUSTICL_ENABLE: 'llvmpipe' } };
}
