// Says from a program's ending what became of a subtest, and why.

const TELLING =
  /(?<![a-z_])(errors?|fail(ed|ure|s)?|mismatch|assert(ion)?|unable to|does not validate)(?![a-z_])/i;
const SUMMARY = /^(\w+ FAILED|FAILED (\d+ of \d+ )?(sub-)?tests?\.|\d+ .*errors? generated\.)$/;
const CAUSE_LENGTH = 300;

const isRefusal = (line) => line.startsWith('strictcl: ');
const isDiagnostic = (line) => /\berror: /.test(line);
export const isFailure = (status) => status === 'fail' || status === 'timeout';

/** The harness's check of the device turned the whole suite down. */
export const skipsWholeSuite = ({ status, log }) =>
  status === 0 && log.includes('Test skipped while initialization');

const ownVerdict = ({ suite, subtest }, { verdicts, log }) =>
  suite.cases ? suite.cases.verdict(subtest, verdicts, log) : verdicts[subtest];

/** `pass`, `skip`, `fail` or `timeout`. A crash on the way out undoes a pass. */
export function statusOf(item, ending) {
  if (ending.timedOut) return 'timeout';
  const verdict = ownVerdict(item, ending);
  const failedByItsOwnAccount = ending.status === 1 && Object.values(ending.verdicts).includes('fail');
  const endedWell = ending.status === 0 || failedByItsOwnAccount;
  return endedWell && (verdict === 'pass' || verdict === 'skip') ? verdict : 'fail';
}

/** Whether a batch went wrong in this subtest, rather than in another. */
export function isToBlame({ subtest }, { verdicts, timedOut, log }) {
  const lastStarted = log.match(/^\w+(?=\.\.\.$)/gm)?.at(-1);
  return subtest in verdicts ? verdicts[subtest] === 'fail' : !timedOut && subtest === lastStarted;
}

/** Many subtests provoke refusals on purpose, so one is only quoted if the error follows it closely. */
function tellingLines(lines) {
  const at = lines.findIndex((line) => TELLING.test(line) && !isRefusal(line) && !SUMMARY.test(line));
  const diagnostic = /cl(Build|Compile|Link)Program/.test(lines[at]) && lines.slice(at).find(isDiagnostic);
  if (diagnostic) return ['a build failed', diagnostic];
  if (at >= 0) return [lines[at], lines.slice(Math.max(at - 3, 0), at).findLast(isRefusal)];
  const summary = lines.findIndex((line) => SUMMARY.test(line));
  return [lines.at(summary > 0 ? summary - 1 : -1)];
}

export function causeOf(item, ending) {
  const { status, signal, timedOut, seconds, log } = ending;
  const lines = log
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  const death = signal ? `killed by ${signal}` : `exit status ${status}`;
  let parts;
  if (timedOut) parts = [`still running after ${Math.round(seconds)} s`, lines.at(-1)];
  else if (status === 1 && ownVerdict(item, ending) === 'fail') parts = tellingLines(lines);
  else parts = [death, ...tellingLines(lines)];
  return parts
    .filter(Boolean)
    .map((part) => part.slice(0, CAUSE_LENGTH))
    .join('; ');
}
