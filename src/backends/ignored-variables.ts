/**
 * Warns of a variable that nothing reads. Its user would otherwise believe that a check had run, or a device was used.
 */
import {
  givenVariables,
  readVariable,
  type Variable,
  type VariableName,
  variables,
} from '../host/environment';
import { warnOnce } from '../host/warnings';
import type { BackendName } from './backend';
import { readChecks } from './translating/check-settings';

const table: Readonly<Record<string, Variable>> = variables;

export function warnOfIgnoredVariables(chosen: readonly BackendName[]): void {
  for (const name of givenVariables()) {
    if (name === 'STRICTCL_CHECK' && chosen.includes('webgpu')) {
      if (!chosen.includes('cpu')) warnOfChecksForCpu();
      continue;
    }
    if (name === 'STRICTCL_STRAY_READS' && chosen.includes('webgpu') && readChecks().bounds) continue;
    const reader = table[name]?.reader;
    if (!reader) warnOnce(`${name} has no effect: the variables are ${namesForUsers().join(', ')}`);
    else if (isBackend(reader) && !chosen.includes(reader))
      warnOnce(
        `${name} has no effect on the ${chosen.join(' or ')} back end: set STRICTCL_BACKEND=${reader}`,
      );
  }
}

function warnOfChecksForCpu(): void {
  const words = readChecks().namedForCpu.join();
  if (words)
    warnOnce(
      `STRICTCL_CHECK=${words} has no effect on the webgpu back end, which only checks bounds: set STRICTCL_BACKEND=cpu`,
    );
}

export function warnOfChangedVariables(fixed: ReadonlyMap<VariableName, string | undefined>): void {
  for (const [name, value] of fixed) {
    if ((readVariable(name) ?? value) !== value)
      warnOnce(
        `${name} has changed since it was read, which has no effect: createSandbox chooses other devices`,
      );
  }
}

function isBackend(reader: Variable['reader']): reader is BackendName {
  return reader !== 'any' && reader !== 'run' && reader !== 'scripts' && reader !== 'vulkan';
}

function namesForUsers(): string[] {
  return Object.entries(table)
    .filter(([, { reader }]) => reader === 'any' || isBackend(reader))
    .map(([name]) => name);
}
