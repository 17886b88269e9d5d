// Adds two vectors, one work-item per element.
import cl from 'strictcl';
import { bufferOf, buildKernel, check, openDevice, randomFloats } from './support.mjs';

const length = 100_000;
const a = randomFloats(length, 1);
const b = randomFloats(length, 2);
const sum = new Float32Array(length);

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'vector_add');
const sumBuffer = cl.createBuffer(context, cl.MEM_WRITE_ONLY, sum.byteLength);

cl.setKernelArg(kernel, 0, 'float*', bufferOf(context, a));
cl.setKernelArg(kernel, 1, 'float*', bufferOf(context, b));
cl.setKernelArg(kernel, 2, 'float*', sumBuffer);
cl.enqueueNDRangeKernel(queue, kernel, 1, null, [length], null);
cl.enqueueReadBuffer(queue, sumBuffer, true, 0, sum.byteLength, sum);

const expected = a.map((value, i) => value + b[i]);
check('Vector add', sum, expected);
