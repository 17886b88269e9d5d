#!/usr/bin/env node
/** The `strictcl` command. docs/command.md is its manual. */
import { splitAtProgram } from './command-line';
import { ExitStatus, UsageError } from './exit-status';

const USAGE = `Usage:
  strictcl info [BACKEND...]     List back ends, platforms and devices
    --list                       Names only
    --json                       Write a profile for STRICTCL_PROFILE

  strictcl check FILE...         Print diagnostics and kernel signatures
    --for cpu|webgpu             The device to compile for (default: cpu)
    -c, --compile-only           Do not link: functions may be defined in other files
    -q, --quiet                  Print no signatures

  strictcl translate FILE        Print standard WGSL with its binding layout
    --json                       As translate of strictcl/compiler returns it
    --kernel NAME                Only this kernel
    --local-size X[,Y[,Z]]       The work-group size (default: the required one, or 64)
    --assume NAME=VALUE          A local argument's bytes, an image's format or a sampler
    --fused-fma                  The adapter's fma rounds once
    --emit wgsl|ir               WGSL (default), or the compiler's intermediate form
    --after PASS                 With --emit ir: as that pass leaves it; "lower" is the start, "all" each

  strictcl types FILE            Print a TypeScript module with the source and its kernels' types
    --out FILE.ts                Write it to a file
    --watch                      With --out: write it again after each change
    --check                      With --out: write nothing, and fail if the file is out of date
    --for cpu|webgpu             The device whose macros decide the types (default: cpu)

  strictcl run -- PROGRAM ARGS   Run any OpenCL program with strictcl as its driver (Linux)
    -q, --quiet                  Do not print the reasons for refused calls

  strictcl --version, strictcl --help

check, translate and types take the options of buildProgram:
  -D NAME[=VALUE], -U NAME, -I FOLDER, -w, -Werror, -cl-std=CL3.0 and the other -cl- flags

Exit status: 0 if all is well, 1 if a file has errors or a back end cannot start, 2 for a wrong command line.
run has the program's status, or 126 or 127 if it cannot start the program.`;

/** Each is loaded when it is chosen: the front end opens trace files as it loads, and `run` must leave those to the program. */
const commands = new Map<string, (words: string[]) => ExitStatus>([
  ['info', (words) => (require('./info') as typeof import('./info')).info(words)],
  ['check', (words) => (require('./check') as typeof import('./check')).check(words)],
  ['translate', (words) => (require('./translate') as typeof import('./translate')).translate(words)],
  ['types', (words) => (require('./types') as typeof import('./types')).types(words)],
  ['run', (words) => (require('./run') as typeof import('./run')).run(words)],
]);

function main(words: string[]): ExitStatus {
  const [name, ...rest] = words;
  const own = name === 'run' ? splitAtProgram(rest)[0] : words;
  // Merely using `process.stdout` makes a pipe non-blocking, which a program that is run must not inherit.
  if (name !== 'run') process.stdout.on('error', reportLostOutput);
  if (name === 'help' || own.includes('--help') || own.includes('-h')) {
    console.log(USAGE);
    return ExitStatus.success;
  }
  if (name === '--version') {
    console.log((require('../../package.json') as { version: string }).version);
    return ExitStatus.success;
  }
  const command = commands.get(name ?? '');
  if (command) return command(rest);
  const problem = name === undefined ? 'a command is missing' : `there is no command "${name}"`;
  throw new UsageError(`${problem}; the commands are ${[...commands.keys()].join(', ')}`);
}

/** A reader such as `head` may stop early. Any other lost output must not pass for success. */
function reportLostOutput(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  console.error(`strictcl: the output could not be written: ${error.message}`);
  process.exitCode = ExitStatus.failure;
}

try {
  process.exitCode = main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`strictcl: ${error.message}\nSee "strictcl --help".`);
  process.exitCode = ExitStatus.wrongUsage;
}
