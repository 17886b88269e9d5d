// The command line of the two long runs.
import { parseArgs } from 'node:util';
import { setups } from '../../test/support/setups.mjs';
import { count, stop } from '../support/command-line.mjs';

/** Reads `--setup` and the positive whole numbers whose defaults are given. */
export function readOptions(defaults) {
  const names = Object.keys(defaults);
  const usage = `Options: --setup ${Object.keys(setups).join('|')} ${names.map((name) => `--${name} ${defaults[name]}`).join(' ')}`;
  const options = Object.fromEntries(['setup', ...names].map((name) => [name, { type: 'string' }]));
  let values;
  try {
    ({ values } = parseArgs({ options }));
  } catch (error) {
    stop(`${error.message}\n${usage}`);
  }
  const { setup = 'cpu' } = values;
  if (!Object.hasOwn(setups, setup)) stop(`There is no setup "${setup}".\n${usage}`);
  const numbers = names.map((name) => [name, count(name, values[name]) ?? defaults[name]]);
  return { setup, env: setups[setup], ...Object.fromEntries(numbers) };
}
