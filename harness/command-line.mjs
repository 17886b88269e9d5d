// How every suite and benchmark reads its options, and shows that it is still at work.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { probeSetup, setups } from './setups.mjs';

const PROGRESS_INTERVAL_MS = 10_000;

/** Status 2 says that nothing was judged. */
export function stop(message) {
  console.error(message);
  process.exit(2);
}

export const flag = (help) => ({ help, fallback: false });
export const text = (placeholder, help, fallback) => ({ placeholder, help, fallback });
export const repeatable = (option) => ({
  ...option,
  help: `${option.help}; may be repeated`,
  multiple: true,
});

export const count = (help, fallback, least = 1) => ({
  ...text('N', help, fallback),
  read: (given, name) =>
    /^\d{1,15}$/.test(given) && Number(given) >= least
      ? Number(given)
      : stop(`${name} takes a whole number from ${least} up, not "${given}".`),
});

export const oneOf = (choices, fallback) => ({
  ...text('NAME', choices.join(', '), fallback),
  read: (given, name) =>
    choices.includes(given) ? given : stop(`${name} takes one of ${choices.join(', ')}, not "${given}".`),
});

export const setupOption = (fallback) => oneOf(Object.keys(setups), fallback);
export const jobsOption = (fallback = availableParallelism()) => count('child processes', fallback);

function usageOf(purpose, options) {
  const lines = Object.entries(options).map(([name, { placeholder = '', help, fallback }]) => {
    const shown = placeholder && fallback !== undefined ? [fallback].flat().join(' and ') : '';
    return `  ${`--${name} ${placeholder}`.padEnd(20)}${help}${shown && ` (default: ${shown})`}`;
  });
  return [purpose, ...lines].join('\n');
}

/** Gives each option's value by its name. Other words are refused, or with `takesWords` given as `words`. */
export function readCommandLine(purpose, options, { takesWords = false } = {}) {
  const usage = usageOf(purpose, options);
  const shapes = Object.entries(options).map(([name, { placeholder }]) => [
    name,
    { type: placeholder ? 'string' : 'boolean', multiple: true },
  ]);
  let parsed;
  try {
    parsed = parseArgs({
      options: { ...Object.fromEntries(shapes), help: { type: 'boolean', short: 'h' } },
      allowPositionals: takesWords,
    });
  } catch (error) {
    stop(`${error.message.split('. ')[0]}.\n\n${usage}`);
  }
  if (parsed.values.help) {
    console.log(usage);
    process.exit(0);
  }
  const values = Object.entries(options).map(([name, { fallback, multiple, read = (given) => given }]) => {
    const given = parsed.values[name]?.map((each) => read(each, `--${name}`));
    if (given?.length > 1 && !multiple) stop(`--${name} can be given only once.`);
    return [name, (multiple ? given : given?.[0]) ?? fallback];
  });
  return { ...Object.fromEntries(values), words: parsed.positionals };
}

/** Gives the setup's first device, as `probeSetup` does. */
export const requireSetup = (name) =>
  probeSetup(name) ??
  stop(`The setup "${name}" cannot start. "strictcl info" says why, and "npm run drivers" installs drivers.`);

/** Prints `describe()` every few seconds until `work` has settled, and gives its value. */
export async function withProgress(describe, work) {
  const timer = setInterval(() => console.error(describe()), PROGRESS_INTERVAL_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
