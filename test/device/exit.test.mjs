// However a program ends, the process follows it: no hang, no crash, and the program's own status.
import { describe, expect, test } from 'vitest';
import { rigScript, runRigScript } from '../support/rig-process.mjs';
import { setups } from '../support/setups.mjs';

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
