// The options that the outside suites share.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { setups } from '../../test/support/setups.mjs';

const USAGE = `Options, then any number of texts of which a file's name must hold one:
  --setup NAME   ${Object.keys(setups).join(', ')} (default: what STRICTCL_BACKEND selects)
  --jobs N       child processes (default: one per core)
  --sample N     only N files, evenly spread
  --from FOLDER  where the material is, or is to be unpacked (default: under .cache/)
  --timeout S    seconds that one file may take (default: 300)
  --verbose      also print what passed and what was skipped`;

export function stop(message) {
  console.error(message);
  process.exit(2);
}

export function count(name, text) {
  if (text === undefined) return undefined;
  return /^[1-9]\d*$/.test(text)
    ? Number(text)
    : stop(`--${name} takes a positive whole number, not "${text}".`);
}

function parse() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const options = {
    setup: text,
    jobs: text,
    sample: text,
    from: text,
    timeout: text,
    verbose: flag,
    help: flag,
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

export function readCommandLine() {
  const { values, positionals } = parse();
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (values.setup !== undefined && !Object.hasOwn(setups, values.setup))
    stop(`There is no setup "${values.setup}". Choose from ${Object.keys(setups).join(', ')}.`);
  return {
    env: setups[values.setup] ?? {},
    jobs: count('jobs', values.jobs) ?? availableParallelism(),
    sample: count('sample', values.sample),
    from: values.from,
    timeout: count('timeout', values.timeout) ?? 300,
    verbose: values.verbose ?? false,
    filters: positionals,
  };
}

/** Applies the filters and `--sample` to things that have a `name`. */
export function select(items, { filters, sample }) {
  const matching = items.filter(
    ({ name }) => filters.length === 0 || filters.some((text) => name.includes(text)),
  );
  if (matching.length === 0) stop(`No file's name holds ${filters.join(' or ')}.`);
  if (!sample || sample >= matching.length) return matching;
  return Array.from(
    { length: sample },
    (_, at) => matching[Math.floor(((at + 0.5) * matching.length) / sample)],
  );
}

/** PoCL 3.1 cannot read a quoted folder, so there are quotes only where they are needed. */
export const includeOption = (folder) => (/\s/.test(folder) ? `-I "${folder}"` : `-I ${folder}`);
