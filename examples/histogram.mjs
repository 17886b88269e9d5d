// Counts how often each byte occurs, with local and global atomics.
import cl from 'strictcl';
import { bufferOf, buildKernel, check, openDevice, randomFloats } from './support.mjs';

const bytes = Uint8Array.from(randomFloats(300_001, 1), (value) => value * value * 256);
const counts = new Uint32Array(256);
const [groups, groupSize] = [32, 128];

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'histogram');
const countsBuffer = bufferOf(context, counts, cl.MEM_READ_WRITE);

cl.setKernelArg(kernel, 0, 'uchar*', bufferOf(context, bytes));
cl.setKernelArg(kernel, 1, 'uint', bytes.length);
cl.setKernelArg(kernel, 2, 'uint*', countsBuffer);
cl.enqueueNDRangeKernel(queue, kernel, 1, null, [groups * groupSize], [groupSize]);
cl.enqueueReadBuffer(queue, countsBuffer, true, 0, counts.byteLength, counts);

const expected = new Uint32Array(256);
for (const byte of bytes) expected[byte]++;
check('Histogram', counts, expected);
