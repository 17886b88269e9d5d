/** The variables that lead a program's loader to the driver, and the driver to its server. */
import { join } from 'node:path';
import { readExactVariable, readVariable, type VariableName } from '../../host/environment';
import type { Driver } from './library';

/**
 * The server gets these as `strictcl run` found them. `native` must open the real drivers, and what a program's start-up
 * script sets for its own libraries could break Node.
 */
const RESTORED: readonly VariableName[] = [
  'OCL_ICD_VENDORS',
  'OCL_ICD_FILENAMES',
  'OCL_ICD_PLATFORM_SORT',
  'LD_LIBRARY_PATH',
];
/** These are meant for the program. */
const REMOVED = ['STRICTCL_SERVER', 'LD_PRELOAD', 'NODE_OPTIONS', 'OPENCL_LAYERS'];

/** Null unsets a variable. */
export function variablesFor(driver: Driver): Partial<Record<VariableName, string | null>> {
  return {
    // Under an outer `strictcl run`, only its command still knows the real drivers.
    STRICTCL_SERVER: readVariable('STRICTCL_SERVER') ?? serverCommand(driver),
    // Older Khronos loaders join this and a file's name with nothing between.
    OCL_ICD_VENDORS: `${driver.vendorsFolder}/`,
    OCL_ICD_FILENAMES: null,
    // To sort platforms, ocl-icd asks for each type of device, and those refusals would be printed.
    OCL_ICD_PLATFORM_SORT: 'none',
  };
}

/** For `/bin/sh`. */
function serverCommand({ library }: Driver): string {
  const restoring = RESTORED.map((name) => {
    const value = readExactVariable(name);
    return value === undefined ? `unset ${name}` : `export ${name}=${quoted(value)}`;
  });
  const words = [process.execPath, '--no-warnings', join(__dirname, 'server', 'main.js'), library];
  return [`unset ${REMOVED.join(' ')}`, ...restoring, `exec ${words.map(quoted).join(' ')} &`].join('; ');
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
