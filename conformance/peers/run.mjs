// Runs the test suites and examples of the two bindings that strictcl can replace, with only their import redirected.
import { resolve } from 'node:path';
import { flag, readCommandLine, requireSetup, setupOption, stop, text } from '../../harness/command-line.mjs';
import { setups } from '../../harness/setups.mjs';
import { explain } from './known-failures.mjs';
import { runNode3dSuite } from './node-3d.mjs';
import { runNodeOpenclExamples, runNodeOpenclSuite } from './node-opencl.mjs';
import { installPackages } from './workspace.mjs';

const options = readCommandLine(
  "Runs the suites of the two bindings that strictcl can replace, and the examples of node-opencl's npm package.",
  {
    'node-opencl': text('PATH', 'a git checkout of node-opencl, whose suite is run'),
    'node-3d': text('PATH', 'a git checkout of @node-3d/opencl, whose suite is run'),
    setup: setupOption('native'),
    list: flag('name every test that fails for a known reason'),
  },
);
const device = requireSetup(options.setup);

/** Returns how many failures have no known reason. */
function summarise(name, results) {
  const count = (outcome) => results.filter((result) => result.outcome === outcome).length;
  console.log(`\n${name}: ${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
  const failures = results.filter((result) => result.outcome === 'failed');
  if (count('passed') + failures.length === 0) stop(`The ${name} ran no test.`);
  const explained = explain(failures, name, device);
  for (const explanation of new Set(explained.map((failure) => failure.explanation))) {
    const group = explained.filter((failure) => failure.explanation === explanation);
    console.log(`  ${group.length} ${explanation ?? 'UNEXPLAINED'}`);
    for (const { title, detail } of options.list || !explanation ? group : []) {
      console.log(`      ${title}${explanation ? '' : `\n        ${detail.trim().replace(/\s+/g, ' ')}`}`);
    }
  }
  return explained.filter((failure) => !failure.explanation).length;
}

function main() {
  installPackages();
  console.log(`On ${options.setup}: ${device.name}`);

  const env = { ...process.env, ...setups[options.setup] };
  const [old, node3d] = [options['node-opencl'], options['node-3d']];
  const suites = [
    ['node-opencl examples', () => runNodeOpenclExamples(env)],
    old && ['node-opencl suite', () => runNodeOpenclSuite(resolve(old), env)],
    node3d && ['@node-3d/opencl suite', () => runNode3dSuite(resolve(node3d), env)],
  ];
  if (!old || !node3d) console.log('A suite whose checkout is not named is NOT RUN.');
  for (const [name, run] of suites.filter(Boolean)) {
    console.error(`Running the ${name}`);
    if (summarise(name, run()) > 0) process.exitCode = 1;
  }
}

try {
  main();
} catch (error) {
  stop(error.message);
}
