// Gets test material from Debian at run time, so that none of it is in the project.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stop, text } from './command-line.mjs';

export const cacheFolder = (name) => fileURLToPath(new URL(`../.cache/${name}`, import.meta.url));

export const fromOption = text(
  'FOLDER',
  'where the material is, or is to be unpacked (default: under .cache/)',
);

/** PoCL 3.1 cannot read a quoted folder, so there are quotes only where they are needed. */
export const includeOption = (folder) => (/\s/.test(folder) ? `-I "${folder}"` : `-I ${folder}`);

/**
 * Unpacks a package into `folder`, unless that exists. The folder appears whole or not at all.
 *
 * @param tarArguments Choose the members, and what to strip from their paths.
 */
export function unpackPackage(name, folder, tarArguments = []) {
  if (existsSync(folder)) return;
  console.error(`Fetching the Debian package ${name} into ${folder}`);
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}.partial-`);
  const run = (program, ...words) => execFileSync(program, words, { cwd: scratch, stdio: 'pipe' });
  let failure;
  try {
    run('apt-get', 'download', name);
    const [archive] = readdirSync(scratch);
    mkdirSync(join(scratch, 'files'));
    run(
      'bash',
      '-c',
      'set -o pipefail; dpkg --fsys-tarfile "$0" | tar -x -C files "$@"',
      archive,
      ...tarArguments,
    );
    renameSync(join(scratch, 'files'), folder);
  } catch (error) {
    failure = error;
  }
  rmSync(scratch, { recursive: true });
  if (failure)
    stop(
      `${failure.message}\nCould not fetch ${name}. Run "apt-get update", or name an unpacked copy with --from.`,
    );
}

/** Installs a package from conda-forge under .cache/, unless it is there, and gives its prefix. */
export function condaPrefix(name, version) {
  const prefix = cacheFolder(`${name}-${version}`);
  if (existsSync(join(prefix, 'conda-meta/history'))) return prefix;
  console.error(`Fetching ${name} ${version} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  try {
    execFileSync('micromamba', ['create', '-y', '-p', prefix, ...channel, `${name}=${version}`], {
      stdio: 'pipe',
    });
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    stop(`${error.message}\nCould not fetch ${name}, which needs micromamba.`);
  }
  return prefix;
}
