// Runs the test suites and examples of the two bindings that strictcl can replace, with only their import redirected.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { probeSetup, setups } from '../../test/support/setups.mjs';
import { explanationOf } from './known-failures.mjs';
import { runNode3dSuite } from './node-3d.mjs';
import { runNodeOpenclExamples, runNodeOpenclSuite } from './node-opencl.mjs';
import { installPackages } from './workspace.mjs';

const usage = `Usage: npm run conformance:peers -- [options]
  --node-opencl PATH  a git checkout of node-opencl, whose suite is run
  --node-3d PATH      a git checkout of @node-3d/opencl, whose suite is run
  --setup NAME        ${Object.keys(setups).join(', ')} (default: native)
  --list              name every test that fails for a known reason
The examples of node-opencl's npm package are always run.`;

function readOptions() {
  const { values } = parseArgs({
    options: {
      'node-opencl': { type: 'string' },
      'node-3d': { type: 'string' },
      setup: { type: 'string', default: 'native' },
      list: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (!(values.setup in setups)) throw new Error(`There is no setup "${values.setup}".\n${usage}`);
  return values;
}

/** Returns how many failures have no known reason. */
function summarise(name, results, list) {
  const count = (outcome) => results.filter((result) => result.outcome === outcome).length;
  console.log(`\n${name}: ${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
  const failures = results.filter((result) => result.outcome === 'failed');
  const explained = failures.map((failure) => ({
    ...failure,
    explanation: explanationOf(failure, failures),
  }));
  for (const explanation of new Set(explained.map((failure) => failure.explanation))) {
    const group = explained.filter((failure) => failure.explanation === explanation);
    console.log(`  ${group.length} ${explanation ?? 'UNEXPLAINED'}`);
    for (const { title, detail } of list || !explanation ? group : []) {
      console.log(`      ${title}${explanation ? '' : `\n        ${detail.trim().replace(/\s+/g, ' ')}`}`);
    }
  }
  return explained.filter((failure) => !failure.explanation).length;
}

function main() {
  const options = readOptions();
  if (options.help) return console.log(usage);
  const device = probeSetup(options.setup);
  if (!device)
    throw new Error(`The setup "${options.setup}" cannot start. "npm run drivers" installs drivers.`);
  installPackages();
  console.log(`On ${options.setup}: ${device.name}`);

  const env = { ...process.env, ...setups[options.setup] };
  const [old, node3d] = [options['node-opencl'], options['node-3d']];
  const suites = [
    ['node-opencl examples', () => runNodeOpenclExamples(env)],
    old && ['node-opencl suite', () => runNodeOpenclSuite(resolve(old), env)],
    node3d && ['@node-3d/opencl suite', () => runNode3dSuite(resolve(node3d), env)],
  ];
  for (const [name, run] of suites.filter(Boolean)) {
    console.error(`Running the ${name}`);
    if (summarise(name, run(), options.list) > 0) process.exitCode = 1;
  }
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
