// Sums an array in two launches: one sum per group, then the sum of those.
import cl from 'strictcl';
import { bufferOf, buildKernel, check, openDevice, randomFloats } from './support.mjs';

const values = randomFloats(500_000, 1);
const [groups, groupSize] = [32, 128];

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'reduction');

function reduce(input, length, groupCount) {
  const sums = cl.createBuffer(context, cl.MEM_READ_WRITE, groupCount * cl.size_FLOAT);
  cl.setKernelArg(kernel, 0, 'float*', input);
  cl.setKernelArg(kernel, 1, 'uint', length);
  cl.setKernelArg(kernel, 2, 'float*', sums);
  cl.setKernelArg(kernel, 3, 'local', groupSize * cl.size_FLOAT);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [groupCount * groupSize], [groupSize]);
  return sums;
}

const groupSums = reduce(bufferOf(context, values), values.length, groups);
const total = new Float32Array(1);
cl.enqueueReadBuffer(queue, reduce(groupSums, groups, 1), true, 0, total.byteLength, total);

const expected = values.reduce((sum, value) => sum + value);
check('Reduction', total, [expected], { tolerance: expected * 1e-6 });
