/** `strictcl info`: what each back end offers on this machine, or why it cannot start. */
import { parseArgs } from 'node:util';
import type { BackendName, BackendPlatform } from '../backends/backend';
import { backendNames, parseBackendNames, startBackend, startBackends } from '../backends/registry';
import type { CLError } from '../common/error';
import { ExitStatus } from './exit-status';
import { describePlatform } from './info-text';
import { profileOf } from './profile';

export function info(words: string[]): ExitStatus {
  const { values, positionals } = parseArgs({
    args: words,
    options: { json: { type: 'boolean' }, list: { type: 'boolean' } },
    allowPositionals: true,
  });
  const given = parseBackendNames(positionals.join(), 'the command line');
  const selected = parseBackendNames(process.env.STRICTCL_BACKEND ?? '');
  if (values.json) return printProfile(given.length > 0 ? given : selected);

  const started = (given.length > 0 ? given : backendNames).filter((name) =>
    printBackend(name, !values.list),
  );
  if (given.length > 0) return started.length === given.length ? ExitStatus.success : ExitStatus.failure;
  return printChoice();
}

function printProfile(names: readonly BackendName[]): ExitStatus {
  const platforms = attempt(() => startBackends(names.join()));
  if (typeof platforms === 'string') {
    console.error(`strictcl: ${platforms}`);
    return ExitStatus.failure;
  }
  console.log(profileOf(platforms));
  return ExitStatus.success;
}

function printBackend(name: BackendName, detailed: boolean): boolean {
  const platforms = attempt(() => startBackend(name));
  const missing = typeof platforms === 'string';
  const lines = missing
    ? [`Not available: ${platforms.replace(/^the \w+ back end cannot start: /, '')}`]
    : platforms.flatMap((platform, index) => describePlatform(platform, index, detailed));
  console.log([`Back end ${name}`, ...lines.map((line) => `  ${line}`.trimEnd()), ''].join('\n'));
  return !missing;
}

function printChoice(): ExitStatus {
  const platforms = attempt(startBackends);
  if (typeof platforms === 'string') {
    console.log(`Programs get no platform: ${platforms}`);
    return ExitStatus.failure;
  }
  const names = new Set(platforms.map(({ backend }) => backend));
  console.log(`Programs run on ${[...names].join(', ')}. STRICTCL_BACKEND chooses.`);
  return ExitStatus.success;
}

/** The platforms, or why there are none. */
function attempt(start: () => readonly BackendPlatform[]): readonly BackendPlatform[] | string {
  try {
    return start();
  } catch (error) {
    return (error as CLError).message;
  }
}
