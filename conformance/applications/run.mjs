// Checks the results of real applications that run through `strictcl run`. See conformance/README.md.
import { spawnSync } from 'node:child_process';
import { count, oneOf, readCommandLine, stop, text } from '../../harness/command-line.mjs';
import { select } from '../../harness/selection.mjs';
import { setups } from '../../harness/setups.mjs';
import { clblast } from './clblast.mjs';
import { clfft } from './clfft.mjs';
import { clinfo } from './clinfo.mjs';
import { clpeak } from './clpeak.mjs';
import { darktable } from './darktable.mjs';
import { ffmpeg } from './ffmpeg.mjs';
import { hashcat } from './hashcat.mjs';
import { opencv } from './opencv.mjs';
import { pyopencl } from './pyopencl.mjs';
import { describeDevice, openWorkspace } from './workspace.mjs';

const APPLICATIONS = [clinfo, clpeak, pyopencl, clblast, clfft, ffmpeg, opencv, darktable, hashcat];
const SHOWN_LINES = 12;

/** The upstream version of a Debian package, or undefined if it is not installed. */
function installedVersion(name) {
  const { stdout } = spawnSync('dpkg-query', ['-Wf', `\${db:Status-Status} \${Version}`, name]);
  return /^installed (?:\d+:)?([\d.]+)/.exec(stdout)?.[1];
}

const indent = (lines) => lines.map((line) => `    ${line.slice(0, 300)}`).join('\n');
const lastLines = (output) => output.split('\n').filter(Boolean).slice(-SHOWN_LINES);
const secondsSince = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`;

/** Resolves to the cause of a failure, or to undefined. */
async function runCheck(name, check, workspace) {
  const start = performance.now();
  const log = workspace.startCheck(options.timeout);
  let cause;
  try {
    await check();
  } catch (error) {
    cause = `${name}: ${error.message}\n${indent(lastLines(log.output))}`;
  }
  console.log(`${cause ? 'FAIL' : 'ok  '}  ${name} (${secondsSince(start)})`);
  // An application may probe with calls that it expects to fail, so a refusal alone fails nothing.
  if (log.refusals.size > 0) console.log(indent([...log.refusals].slice(0, SHOWN_LINES)));
  return cause;
}

async function runApplication(application) {
  const { title, packages } = application;
  const missing = packages.filter((name) => !installedVersion(name));
  if (missing.length > 0) {
    const outcome = `Not run: install ${missing.join(' and ')}`;
    console.log(`skip  ${title}. ${outcome}`);
    return { ...application, version: '', total: 0, causes: [], outcome };
  }
  const workspace = openWorkspace(application.name, options.setup, device);
  const checks = Object.entries(application.checks(workspace)).filter(
    ([name]) => options.check === undefined || name.includes(options.check),
  );
  const causes = [];
  for (const [name, check] of checks) {
    const cause = await runCheck(`${title}, ${name}`, check, workspace);
    if (cause) causes.push(cause);
  }
  const verdict = causes.length > 0 ? 'Fails' : 'Passes';
  const outcome = checks.length > 0 ? verdict : 'Not run: no check was chosen';
  return { ...application, version: installedVersion(packages[0]), total: checks.length, causes, outcome };
}

const options = readCommandLine(
  'Runs applications on strictcl and checks their results. Words after the options choose applications.\n' +
    `They are ${APPLICATIONS.map(({ name }) => name).join(', ')}. The setup "driver" leaves strictcl out.`,
  {
    setup: oneOf([...Object.keys(setups), 'driver'], 'cpu'),
    check: text('WORD', 'only the checks whose name holds this'),
    timeout: count('seconds that one check may take', 600),
  },
  { takesWords: true },
);
const chosen = select(APPLICATIONS, options);
const device = describeDevice(options.setup);
console.log(`Setup ${options.setup}: ${device.DEVICE_NAME}`);

const results = [];
for (const application of chosen) results.push(await runApplication(application));

console.log(
  '\n| Application | Version | What was checked | Checks passed | Outcome |\n|---|---|---|---|---|',
);
for (const { title, version, checked, total, causes, outcome } of results)
  console.log(`| ${title} | ${version} | ${checked} | ${total - causes.length} of ${total} | ${outcome} |`);
const causes = results.flatMap((result) => result.causes);
for (const cause of causes) console.log(`\n${cause}`);
console.log(`\nThe run took ${secondsSince(0)}.`);
if (results.every(({ total }) => total === 0)) stop('Nothing was judged.');
process.exitCode = causes.length > 0 ? 1 : 0;
