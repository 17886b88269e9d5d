/** `strictcl info`: what each back end offers on this machine, or why it cannot start. */
import type { BackendName, BackendPlatform } from '../backends/backend';
import { backendNames, parseBackendNames, startBackend, startBackends } from '../backends/registry';
import { CLError } from '../common/error';
import { Platform } from '../objects/platform';
import { asUsage, parseCommandLine } from './command-line';
import { ExitStatus, UsageError } from './exit-status';
import { describePlatform } from './info-text';
import { profileOf } from './profile';

export function info(words: string[]): ExitStatus {
  const { values, positionals } = parseCommandLine(words, {
    json: { type: 'boolean' },
    list: { type: 'boolean' },
  });
  const named = asUsage(() => parseBackendNames(positionals.join(), 'the command line'));
  if (values.json && values.list) throw new UsageError('--json and --list exclude each other');
  if (values.json) return printProfile(named);

  // The choice is made first, as in a program, which has started no other back end by then.
  const choice = named.length === 0 ? attempt(startBackends) : null;
  const started = (named.length > 0 ? named : backendNames).map((name) => printBackend(name, !values.list));
  if (choice) return printChoice(choice);
  return started.includes(false) ? ExitStatus.failure : ExitStatus.success;
}

function printProfile(named: readonly BackendName[]): ExitStatus {
  const profile = attempt(() => {
    const backends = named.length > 0 ? startBackends(named.join()) : startBackends();
    return profileOf(backends.map((backend) => new Platform(backend)));
  });
  if (profile instanceof CLError) {
    console.error(`strictcl: ${profile.reason}`);
    return ExitStatus.failure;
  }
  console.log(profile);
  return ExitStatus.success;
}

/** Returns whether it started. */
function printBackend(name: BackendName, detailed: boolean): boolean {
  const backends = attempt(() => startBackend(name));
  const isMissing = backends instanceof CLError;
  const lines = isMissing
    ? [`Not available: ${backends.reason.replace(/^the \w+ back end cannot start: /, '')}`]
    : backends.flatMap((backend, index) => describePlatform(new Platform(backend), index, detailed));
  console.log([`Back end ${name}`, ...lines.map((line) => `  ${line}`.trimEnd()), ''].join('\n'));
  return !isMissing;
}

function printChoice(platforms: readonly BackendPlatform[] | CLError): ExitStatus {
  if (platforms instanceof CLError) {
    console.log(`Programs get no platform: ${platforms.reason}`);
    return ExitStatus.failure;
  }
  const names = new Set(platforms.map(({ backend }) => backend));
  console.log(`Programs run on ${[...names].join(', ')}. STRICTCL_BACKEND chooses.`);
  return ExitStatus.success;
}

function attempt<Result>(work: () => Result): Result | CLError {
  try {
    return work();
  } catch (error) {
    if (error instanceof CLError) return error;
    throw error;
  }
}
