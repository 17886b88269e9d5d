// Shows that memory stays flat while objects are made and released, and that launches which leak their events keep
// their pace.
import { setImmediate as nextTurn } from 'node:timers/promises';
import cl from 'strictcl';
import { count, readCommandLine, requireSetup, setupOption } from '../../harness/command-line.mjs';
import { milliseconds, summarise } from '../../harness/measure.mjs';
import { buildProgram, openDevice } from '../../harness/opencl.mjs';
import { setups } from '../../harness/setups.mjs';
import { MAX_GROWTH_MIB, residentMebibytes } from './resident.mjs';

const STAGES = 10;
const BATCH = 1000;
const MAX_SLOWDOWN = 1.5;

const { setup, rounds } = readCommandLine(
  'Makes and releases objects, and then leaks events, many times over.',
  {
    setup: setupOption('native'),
    rounds: count('how many times', 1_000_000),
  },
);
const batchesPerStage = Math.ceil(rounds / STAGES / BATCH);
requireSetup(setup);
Object.assign(process.env, setups[setup]);

const { device, context, queue } = openDevice();
const program = buildProgram({ context }, 'kernel void count(global int *total) { total[0]++; }');
const hasSvm = cl.getDeviceInfo(device, cl.DEVICE_SVM_CAPABILITIES) !== 0;
const host = new Uint8Array(64);

const otherObjects = [
  (buffer) =>
    cl.releaseMemObject(cl.createSubBuffer(buffer, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 0, size: 64 })),
  (buffer) => cl.releaseEvent(cl.enqueueWriteBuffer(queue, buffer, false, 0, 64, host, null, true)),
  (buffer) =>
    cl.releaseEvent(cl.enqueueReadBuffer(queue, buffer, false, 0, 64, new Uint8Array(64), null, true)),
  () => cl.releaseKernel(cl.createKernel(program, 'count')),
  () => cl.releaseEvent(cl.createUserEvent(context)),
  () => cl.releaseSampler(cl.createSampler(context, false, cl.ADDRESS_NONE, cl.FILTER_NEAREST)),
  () => cl.releaseProgram(cl.createProgramWithSource(context, '')),
  () => cl.releaseCommandQueue(cl.createCommandQueue(context, device, 0)),
  () =>
    cl.releaseMemObject(
      cl.createImage2D(context, 0, { channel_order: cl.RGBA, channel_data_type: cl.FLOAT }, 4, 4, 0),
    ),
  () => hasSvm && cl.SVMFree(context, cl.SVMAlloc(context, 0, 1024, 0)),
];

/** A buffer, and one of the other kinds in turn. */
function createAndRelease(round) {
  const buffer = cl.createBuffer(context, cl.MEM_READ_WRITE, 1024);
  otherObjects[round % otherObjects.length](buffer);
  cl.releaseMemObject(buffer);
}

/** Runs the batches of each stage, and gives each stage's median time for a round and the resident memory after it. */
async function measure(title, doRound) {
  console.log(`\n${title}\n| Rounds | µs a round | Resident MiB |\n|--:|--:|--:|`);
  const stages = [];
  for (let stage = 1; stage <= STAGES; stage++) {
    const times = [];
    for (let batch = 0; batch < batchesPerStage; batch++) {
      times.push(
        milliseconds(() => {
          for (let round = 0; round < BATCH; round++) doRound(round);
          cl.finish(queue);
        }),
      );
      await nextTurn();
    }
    const [time, memory] = [(1000 * summarise(times).median) / BATCH, residentMebibytes()];
    console.log(`| ${stage * batchesPerStage * BATCH} | ${time.toFixed(1)} | ${memory.toFixed(1)} |`);
    stages.push({ time, memory });
  }
  // The first stages pay for compilation and for the heap's growth to its working size.
  const [early, late] = [stages.slice(1, 4), stages.slice(-3)];
  const median = (part, field) => summarise(part.map((each) => each[field])).median;
  return {
    growth: median(late, 'memory') - median(early, 'memory'),
    slowdown: median(late, 'time') / median(early, 'time'),
  };
}

const { growth } = await measure('Create and release', createAndRelease);

const total = new Int32Array(1);
const counter = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, total);
const kernel = cl.createKernel(program, 'count');
cl.setKernelArg(kernel, 0, 'int*', counter);
const { slowdown } = await measure('Launches that leak their events', () =>
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], null, null, true),
);
cl.enqueueReadBuffer(queue, counter, true, 0, 4, total);
const allRan = setup === 'null' || total[0] === STAGES * batchesPerStage * BATCH;

console.log(
  `\nMemory grew by ${growth.toFixed(1)} MiB. Late launches took ${slowdown.toFixed(2)} times as long as early ones.`,
);
if (!allRan) console.log(`Only ${total[0]} launches ran.`);
process.exitCode = allRan && growth <= MAX_GROWTH_MIB && slowdown <= MAX_SLOWDOWN ? 0 : 1;
