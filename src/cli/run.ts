/** `strictcl run`: becomes a program that has strictcl as its OpenCL driver. */
import { constants } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { variablesFor } from '../api/icd/environment';
import { loadHelpers } from '../api/icd/helpers';
import { buildDriver, DriverBuildError } from '../api/icd/library';
import { parseBackendNames } from '../backends/registry';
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

function reportNotStarted(program: string, errno: number): ExitStatus {
  console.error(
    `strictcl: "${program}" cannot be run: ${getSystemErrorMap().get(-errno)?.[1] ?? `error ${errno}`}`,
  );
  return errno === constants.errno.ENOENT ? ExitStatus.notFound : ExitStatus.cannotRun;
}
