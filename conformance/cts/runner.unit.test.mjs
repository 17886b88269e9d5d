// The CTS runner, on shell scripts that speak as the CTS's harness does.
import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { readResults } from './results.mjs';

const fakeSuite = (names, deviceCheck = '') => `#!/bin/sh
[ "$1" = --list ] && { printf '\\t%s\\n' ${names}; exit; }
[ "$CL_DEVICE_TYPE" = cpu ] && exit 1
echo "Compute Device Name = Fake, Compute Device Vendor = None"
[ "$1" = no_such_subtest ] && exit 1
echo "$*" >> "$STARTS"
${deviceCheck}
status=0
for name; do
  case $name in -*) continue;; esac
  echo "$name..."
  verdict=pass
  case $name in
    bad) echo 'strictcl: refused'; echo 'ERROR: got 3, not 4'; echo 'bad FAILED'; verdict=fail;;
    unsteady) [ $# -gt 2 ] && verdict=fail;;
    unbuilt) printf '1 error generated.\\nERROR: clBuildProgram failed\\n1:2: error: no f\\n'; verdict=fail;;
    absent) verdict=skip;;
    crash) kill -SEGV $$;;
    hang) sleep 600 & echo $! > "$STARTS.pid"; wait;;
    late) trap 'kill -ABRT $$' EXIT;;
    int_int) echo 'Building convert_int( int ) test';;
  esac
  [ $verdict = fail ] && status=1
  all="$all\\"$name\\": \\"$verdict\\", "
done
echo "{\\"results\\": {$all\\"conversions\\": \\"pass\\"}}" > "$CL_CONFORMANCE_RESULTS_FILENAME"
exit $status
`;

const programs = {
  'basic/test_basic': fakeSuite('good bad absent unsteady'),
  'api/test_api': fakeSuite('fine crash late unbuilt'),
  'events/test_events': fakeSuite('hang after'),
  'pipes/test_pipes': fakeSuite('p1 p2 p3', 'echo "Test skipped while initialization"; exit'),
  'conversions/test_conversions': fakeSuite('conversions'),
  'images/kernel_read_write/test_image_streams': fakeSuite('2D'),
};
const { folder, write } = scratchFolder();
for (const [path, script] of Object.entries(programs)) {
  write(`test_conformance/${path}`, script);
  chmodSync(join(folder, 'test_conformance', path), 0o755);
}
const runner = fileURLToPath(new URL('run.mjs', import.meta.url));

function run(out, words, path = folder) {
  write('starts', '');
  const STARTS = join(folder, 'starts');
  const ended = spawnSync(process.execPath, [runner, path, '--setup', 'driver', '--out', out, ...words], {
    cwd: folder,
    env: { ...process.env, STARTS },
    encoding: 'utf8',
  });
  const results = [...readResults(join(folder, out)).values()];
  return {
    ...ended,
    starts: readFileSync(STARTS, 'utf8').split('\n').filter(Boolean),
    statuses: Object.fromEntries(results.map(({ name, status }) => [name, status])),
  };
}

test('each subtest of a batch gets its own verdict, and each failure its cause', () => {
  const { status, stdout, statuses } = run('verdicts', ['basic/', 'api/']);
  expect(statuses).toEqual({
    'basic/good': 'pass',
    'basic/bad': 'fail',
    'basic/absent': 'skip',
    'basic/unsteady': 'pass',
    'api/fine': 'pass',
    'api/crash': 'fail',
    'api/late': 'fail',
    'api/unbuilt': 'fail',
  });
  expect(stdout).toContain('| basic | as listed | 2 | 1 | 0 | 1 | 0 |');
  expect(stdout).toContain('3 of 7 pass (42.85%)');
  expect(stdout).toContain('`api/unbuilt`: `a build failed; 1:2: error: no f`');
  expect(stdout).toContain('`basic/bad`: `ERROR: got 3, not 4; strictcl: refused`');
  expect(stdout).toContain('`api/crash`: `killed by SIGSEGV');
  expect(stdout).toMatch(/but not alone\n\n- `basic\/unsteady`\n\n/);
  expect(readFileSync(join(folder, 'verdicts/logs/basic/bad.log'), 'utf8')).toContain('got 3');
  expect(status).toBe(1);
});

test('a timeout is a failure, and ends the whole process group', async () => {
  const { status, statuses } = run('timeout', ['--limit', '2', 'events/']);
  expect(statuses).toEqual({ 'events/hang': 'timeout', 'events/after': 'pass' });
  expect(status).toBe(1);
  const pid = readFileSync(join(folder, 'starts.pid'), 'utf8').trim();
  const state = () => spawnSync('cat', [`/proc/${pid}/stat`], { encoding: 'utf8' }).stdout;
  await expect.poll(state).toMatch(/^$|\) Z /);
});

test('a run that stopped early or was killed resumes, and --again takes the failures', () => {
  const stopped = run('stopped', [
    '--jobs',
    '1',
    '--batch',
    '1',
    '--limit',
    '3',
    '--stop-after',
    '3',
    'events/',
  ]);
  expect(stopped.statuses['events/after']).toBeUndefined();
  expect(stopped.stdout).toMatch(/\| events \|.* [12] \|\n/);

  expect(run('resume', ['good']).status).toBe(0);
  appendFileSync(join(folder, 'resume/results.jsonl'), '{"name":"basic/ba');
  expect(run('resume', ['good', 'bad']).starts).toEqual(['-m bad']);
  expect(run('resume', ['good', 'bad'])).toMatchObject({ starts: [], status: 1 });
  expect(run('resume', ['--again', 'good', 'bad']).starts).toEqual(['-m bad']);
});

test('a result from a reduced mode does not stand for the full one', () => {
  expect(run('modes', ['conversions/int_int']).starts).toEqual(['-m int_int -w -[256]']);
  expect(run('modes', ['--full', 'conversions/int_int']).starts).toEqual(['int_int']);
});

test('what does not apply to the device is skipped, and skips alone are no pass', () => {
  const words = ['--jobs', '1', '--batch', '1', 'pipes/', 'images-linear/', 'conversions/int_half'];
  const { status, starts, statuses } = run('skips', words);
  expect(Object.values(statuses)).toEqual(Array(5).fill('skip'));
  expect(starts).toEqual(['-m int_half -w -[256]', '-m p1']);
  expect(status).toBe(2);
});

test('--against lists what only the other run passes, and excuses what fails in both', () => {
  const other = (name, status) =>
    write(`${name}/results.jsonl`, JSON.stringify({ name: 'basic/bad', status }));
  other('better', 'pass');
  other('same', 'fail');
  const worse = run('against', ['--against', 'better', 'good', 'bad']);
  expect(worse.stdout).toContain('## Passed in better, but not here\n\n- `basic/bad`');
  expect(worse.status).toBe(1);
  expect(run('against', ['--against', 'same', 'good', 'bad']).status).toBe(0);
});

test('a wrong folder is refused', () => {
  write('taken/results.jsonl', JSON.stringify({ name: 'basic/good', setup: 'cpu', device: 'Other' }));
  for (const [{ status, stderr }, message] of [
    [run('unused', [], 'nowhere'), 'nowhere holds no built CTS'],
    [run('unused', ['--against', 'nowhere']), 'nowhere holds no results'],
    [run('taken', []), 'taken holds a run on cpu (Other)'],
  ]) {
    expect(stderr).toContain(message);
    expect(status).toBe(2);
  }
});
