// Splits one job over two devices, such as two PoCL-Remote servers. docs/remote.md says how to set those up safely.
// Usage: node examples/two-servers.mjs [ROUNDS]
import cl from 'strictcl';
import { buildKernel, check, randomFloats } from './support.mjs';

const rounds = Number(process.argv[2] ?? 10);
const PATIENCE_SECONDS = 30;
const length = 100_000;
const step = randomFloats(length, 1);
const total = new Float32Array(length);

const devices = cl.getPlatformIDs().flatMap((platform) => cl.getDeviceIDs(platform, cl.DEVICE_TYPE_ALL));
if (devices.length < 2) {
  console.error(`This example needs two devices, and found ${devices.length}. See docs/remote.md.`);
  process.exit(2);
}

/** PoCL-Remote waits for a lost server without end and reports nothing, so the deadline has to be ours. */
async function finishInTime(queue, index) {
  const timer = setTimeout(() => {
    console.error(`Half ${index}: no answer within ${PATIENCE_SECONDS} s. Are both servers running?`);
    process.exit(1);
  }, 1000 * PATIENCE_SECONDS);
  await cl.finishAsync(queue);
  clearTimeout(timer);
}

/** Adds `step` to `total` on one device, round after round. A context of its own keeps the servers apart. */
async function runHalf(device, index) {
  console.log(`Half ${index}: ${cl.getDeviceInfo(device, cl.DEVICE_NAME)}`);
  const halfOf = (array) => array.subarray((index * length) / 2, ((index + 1) * length) / 2);
  const size = halfOf(total).byteLength;
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, null);
  const kernel = buildKernel(context, 'vector_add');
  const [stepBuffer, totalBuffer] = [step, total].map((array) =>
    cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, size, halfOf(array)),
  );
  cl.setKernelArg(kernel, 0, 'float*', stepBuffer);
  cl.setKernelArg(kernel, 1, 'float*', totalBuffer);
  cl.setKernelArg(kernel, 2, 'float*', totalBuffer);

  for (let round = 1; round <= rounds; round++) {
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [length / 2], null);
    cl.enqueueReadBuffer(queue, totalBuffer, false, 0, size, halfOf(total));
    // While this half waits, the other enqueues its work, so both servers are busy.
    await finishInTime(queue, index);
    console.log(`Half ${index}: round ${round} of ${rounds}`);
  }
}

await Promise.all(devices.slice(0, 2).map(runHalf));

let expected = new Float32Array(length);
for (let round = 0; round < rounds; round++) expected = expected.map((sum, i) => sum + step[i]);
check('Two servers', total, expected);
