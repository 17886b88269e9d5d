// Multiplies two matrices in tiles, with local memory and barriers.
import cl from 'strictcl';
import { bufferOf, buildKernel, check, openDevice, randomFloats, roundUp } from './support.mjs';

const [rows, inner, columns] = [100, 150, 120];
const tile = 16;
const a = randomFloats(rows * inner, 1);
const b = randomFloats(inner * columns, 2);
const c = new Float32Array(rows * columns);

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'matrix_product', `-D TILE=${tile}`);
const cBuffer = cl.createBuffer(context, cl.MEM_WRITE_ONLY, c.byteLength);

cl.setKernelArg(kernel, 0, 'float*', bufferOf(context, a));
cl.setKernelArg(kernel, 1, 'float*', bufferOf(context, b));
cl.setKernelArg(kernel, 2, 'float*', cBuffer);
cl.setKernelArg(kernel, 3, 'int', rows);
cl.setKernelArg(kernel, 4, 'int', inner);
cl.setKernelArg(kernel, 5, 'int', columns);
cl.enqueueNDRangeKernel(queue, kernel, 2, null, [roundUp(columns, tile), roundUp(rows, tile)], [tile, tile]);
cl.enqueueReadBuffer(queue, cBuffer, true, 0, c.byteLength, c);

const expected = c.map((_, i) => {
  const [row, column] = [Math.floor(i / columns), i % columns];
  let sum = 0;
  for (let k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
  return sum;
});
check('Matrix product', c, expected, { tolerance: 1e-3 });
