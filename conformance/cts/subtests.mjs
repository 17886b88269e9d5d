// Finds the subtests of a built CTS.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stop } from '../../harness/command-line.mjs';
import { suites } from './suites.mjs';

const valueFor = (field, subtest) => (typeof field === 'function' ? field(subtest) : field);

function namesIn(program) {
  const { stdout, stderr, status, error } = spawnSync(program, ['--list'], { encoding: 'utf8' });
  const names = status === 0 && stdout.match(/(?<=^\t)\S+$/gm);
  return names || stop(`${program} --list names no subtests.\n${error?.message ?? stdout + stderr}`);
}

function subtestsOf(suite, program, full) {
  const names = suite.cases?.names ?? namesIn(program).filter((name) => suite.only?.test(name) ?? true);
  return names.map((subtest) => {
    const reduced = full ? undefined : valueFor(suite.reduced, subtest);
    return {
      name: `${suite.name}/${subtest}`,
      suite,
      subtest,
      program,
      args: reduced ?? suite.listed,
      isReduced: reduced !== undefined,
      seconds: valueFor(suite.seconds, subtest),
    };
  });
}

/** @param folder The build folder, or the `test_conformance` in it. */
export function findSubtests(folder, full) {
  const root = [resolve(folder, 'test_conformance'), resolve(folder)].find(existsSync) ?? folder;
  const isBuilt = ({ path }) => existsSync(join(root, path));
  if (!suites.some(isBuilt)) stop(`${folder} holds no built CTS: it has no ${suites[0].path}, for one.`);
  return {
    subtests: suites.filter(isBuilt).flatMap((suite) => subtestsOf(suite, join(root, suite.path), full)),
    notBuilt: suites.filter((suite) => !isBuilt(suite)).map(({ name }) => name),
  };
}
