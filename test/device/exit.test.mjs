// However a program ends, the process follows it: no hang, no crash, and the program's own status.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { probeSetup, setups } from '../../harness/setups.mjs';
import { rigScript, runRigScript } from '../support/rig-process.mjs';

const start = `
  const rig = openRig(\`kernel void churn(global uint *state) {
    uint x = state[get_global_id(0)];
    for (int i = 0; i < 200; i++) x = x * 1664525 + (x >> 9) + 1;
    state[get_global_id(0)] = x;
  }\`);
  const state = rig.buffer(new Uint32Array(1024));
  const kernel = rig.kernel('churn', [state]);
  rig.launch(kernel, [1024]);
  cl.finish(rig.queue);`;

const leaveWorkInFlight = `
  for (let i = 0; i < 200; i++) rig.launch(kernel, [1024]);
  cl.enqueueReadBuffer(rig.queue, state, false, 0, 4096, new Uint32Array(1024));
  cl.flush(rig.queue);`;

const inWorker = (body) => `
  const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(rigScript(body))}, { eval: true });
  worker.on('exit', (status) => console.log('worker', status));`;

const endings = [
  {
    name: 'releases everything',
    body: `${start}
      cl.releaseKernel(kernel);
      cl.releaseProgram(rig.program);
      cl.releaseMemObject(state);
      cl.releaseCommandQueue(rig.queue);
      cl.releaseContext(rig.context);`,
  },
  { name: 'releases nothing, and leaves work in flight', body: start + leaveWorkInFlight },
  { name: 'calls process.exit() with work in flight', body: `${start + leaveWorkInFlight} process.exit();` },
  {
    name: 'throws with work in flight',
    body: `${start + leaveWorkInFlight} console.log('throwing'); throw new Error('own');`,
    stdout: 'throwing\n',
    status: 1,
  },
  {
    name: 'polls and reads in an exit handler',
    body: `${start + leaveWorkInFlight}
      process.on('exit', () => {
        const event = rig.launch(kernel, [1024], { event: true });
        while (cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) !== cl.COMPLETE);
        console.log(rig.read(rig.buffer(Int32Array.of(7)), Int32Array, 1)[0]);
      });
      process.exit();`,
    stdout: '7\n',
  },
  {
    name: 'only waits for a callback',
    body: `${start + leaveWorkInFlight}
      cl.setEventCallback(rig.launch(kernel, [1024], { event: true }), cl.COMPLETE, () => console.log('called'));`,
    stdout: 'called\n',
  },
  {
    name: 'runs in a worker thread that ends with work in flight',
    body: inWorker(start + leaveWorkInFlight),
    stdout: 'worker 0\n',
  },
  {
    name: 'calls process.exit() in a worker thread with work in flight',
    body: inWorker(`${start + leaveWorkInFlight} process.exit(3);`),
    stdout: 'worker 3\n',
  },
];

// `null` runs no kernels and so no test of this folder: it goes along with `cpu`.
const own = process.env.STRICTCL_TEST_SETUP;
describe.each(own === 'cpu' ? ['cpu', 'null'] : [own])('on %s, a program that', (setup) => {
  test.each(endings)('$name', ({ body, status = 0, stdout = '' }) => {
    const { stderr, ...outcome } = runRigScript(body, setups[setup]);
    expect(outcome, stderr).toEqual({ status, signal: null, stdout });
  });
});

describe('at its natural end, a program waits for its commands', () => {
  // The text is new to a driver's cache, and the rounds are scaled so that the launch outlasts the wait of an exit.
  const slowPrintf = `
    const rig = openRig(\`kernel void slow(global uint *state, uint rounds, int prints) {
      uint x = *state + ${Date.now() % 2 ** 31};
      for (uint i = 0; i < rounds; i++) x = x * 1664525 + (x >> 9) + 1;
      *state = x;
      if (prints) printf("line %d\\\\n", prints);
    }\`);
    const state = rig.buffer(new Uint32Array(1));
    const launch = (rounds, prints) => rig.launch(rig.kernel('slow', [state, rounds, prints]), [1]);
    function timeOf(rounds) {
      const before = performance.now();
      for (let i = 0; i < 20; i++) launch(rounds, 0);
      cl.finish(rig.queue);
      return performance.now() - before;
    }
    timeOf(1);
    let rounds = 1000;
    while (timeOf(rounds) < 40 && rounds < 1e8) rounds *= 2;
    function launchAll() {
      for (let i = 0; i < 20 * 40; i++) launch(rounds, 0);
      launch(1, 1);
      launch(1, 2);
    }`;

  test.each([
    ['that it flushed', `${slowPrintf} launchAll(); cl.flush(rig.queue);`, ''],
    ['on a queue that it released', `${slowPrintf} launchAll(); cl.releaseCommandQueue(rig.queue);`, ''],
    [
      "that a 'beforeExit' listener flushed",
      `${slowPrintf} process.once('beforeExit', () => { launchAll(); cl.flush(rig.queue); });`,
      '',
    ],
    ['in a worker thread', inWorker(`${slowPrintf} launchAll(); cl.flush(rig.queue);`), 'worker 0\n'],
  ])('%s', (_, body, after) => {
    const { stderr, ...outcome } = runRigScript(body);
    expect(outcome, stderr).toEqual({ status: 0, signal: null, stdout: `line 1\nline 2\n${after}` });
  });
});

// On `cpu` a launch only returns when it has ended. A GPU is not to be left spinning.
describe.runIf(own === 'swiftshader' || own === 'lavapipe' || (own === 'native' && !probeSetup(own).isGpu))(
  'under a kernel that never ends',
  () => {
    const endless = `
      const rig = openRig('kernel void spin(volatile global int *flag) { while (flag[0] == 0) flag[1]++; }');
      rig.launch(rig.kernel('spin', [rig.buffer(new Int32Array(2))]), [1]);
      cl.flush(rig.queue);`;
    const interrupt = "setTimeout(() => process.kill(process.pid, 'SIGINT'), 300).unref();";

    test.each([
      {
        name: 'process.exit() ends the process, after every exit listener',
        body: `process.on('exit', () => { console.log('last'); process.exitCode = 5; });
          setTimeout(() => process.exit(3), 200);`,
        status: 5,
        stdout: 'last\n',
      },
      {
        name: 'a signal handler can end the wait at the natural end',
        body: `process.on('SIGINT', () => process.exit(130)); ${interrupt}`,
        status: 130,
      },
      {
        name: 'a signal handler can end a promised wait',
        body: `cl.finishAsync(rig.queue); process.on('SIGINT', () => process.exit(130)); ${interrupt}`,
        status: 130,
      },
      { name: 'a signal without a handler ends the process', body: interrupt, signal: 'SIGINT' },
      {
        name: 'an uncaught error is printed, and ends the process',
        body: "setTimeout(() => { throw new Error(['on', 'purpose'].join(' ')); }, 200);",
        status: 1,
        says: 'Error: on purpose',
      },
    ])('$name', ({ body, status = null, signal = null, stdout = '', says = '' }) => {
      const { stderr, ...outcome } = runRigScript(endless + body, {}, 20_000);
      expect(outcome, stderr).toEqual({ status, signal, stdout });
      expect(stderr).toContain(says);
    });
  },
);

test.skipIf(process.platform === 'win32')(
  'process.exit() loses no printed line to a pipe that is slow to be read',
  () => {
    const script = rigScript(`
    const rig = openRig('kernel void talk(global int *x) { printf("this is line number %d of many\\\\n", x[0]); }');
    rig.launch(rig.kernel('talk', [rig.buffer(new Int32Array(1))]), [8000]);
    cl.finish(rig.queue);
    process.exit(0);`);
    const pipeline = '"$0" "$@" | { read first; sleep 1; wc -l; }';
    const { stdout } = spawnSync('sh', ['-c', pipeline, process.execPath, '-e', script], {
      encoding: 'utf8',
    });
    expect(Number(stdout)).toBe(7999);
  },
);
