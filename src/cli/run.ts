/** `strictcl run`: becomes a program that has strictcl as its OpenCL driver. */
import { existsSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { variablesFor } from '../api/icd/environment';
import { loadHelpers } from '../api/icd/helpers';
import { buildDriver, DriverBuildError } from '../api/icd/library';
import { parseBackendNames } from '../backends/registry';
import { loadKoffi } from '../host/addons';
import { readVariable, type VariableName, writeVariable } from '../host/environment';
import { operatingSystem } from '../host/system';
import { asUsage, parseCommandLine, splitAtProgram } from './command-line';
import { ExitStatus, UsageError } from './exit-status';

/** Returns only if the program could not be started. */
export function run(words: string[]): ExitStatus {
  const [own, command] = splitAtProgram(words);
  const { values } = parseCommandLine(own, { quiet: { type: 'boolean', short: 'q' } });
  if (command.length === 0) throw new UsageError('run needs a program, as in "strictcl run -- clinfo"');
  asUsage(() => parseBackendNames(readVariable('STRICTCL_BACKEND') ?? ''));
  try {
    if (operatingSystem() !== 'linux') throw new DriverBuildError('it works only on Linux.');
    requireKoffi();
    const driver = buildDriver();
    for (const [name, value] of Object.entries(variablesFor(driver)))
      writeVariable(name as VariableName, value);
    if (values.quiet) writeVariable('STRICTCL_QUIET', '1');
    // With no process in between, the exit status, signals and job control need no passing on.
    return reportNotStarted(command[0]!, loadHelpers(driver.library).exec([...command, null]));
  } catch (error) {
    if (!(error instanceof DriverBuildError)) throw error;
    console.error(`strictcl run cannot start: ${error.message}`);
    return ExitStatus.cannotRun;
  }
}

function requireKoffi(): void {
  try {
    loadKoffi();
  } catch (error) {
    throw new DriverBuildError((error as Error).message);
  }
}

function reportNotStarted(program: string, errno: number): ExitStatus {
  const cause = getSystemErrorMap().get(-errno)?.[1] ?? `error ${errno}`;
  console.error(`strictcl: "${program}" cannot be run: ${cause}${adviceOn(program, errno)}`);
  return errno === constants.errno.ENOENT ? ExitStatus.notFound : ExitStatus.cannotRun;
}

/** For the slips of someone who types as into a shell, or as for `node`. */
function adviceOn(program: string, errno: number): string {
  const isFile = existsSync(program) && statSync(program).isFile();
  if (errno === constants.errno.EACCES && isFile)
    return '. Make it executable, or name its interpreter first, as in "strictcl run -- python3 script.py"';
  if (errno !== constants.errno.ENOENT) return '';
  if (isFile) {
    return program.includes('/')
      ? '. The file is there, so the interpreter or loader that it names is missing'
      : `. A name without a slash is only looked for in PATH: write "./${program}"`;
  }
  if (/^\w+=/.test(program)) return '. Set variables before "strictcl", or put "env" before them';
  return program.includes(' ') ? '. Give the program and each argument as words of their own' : '';
}
