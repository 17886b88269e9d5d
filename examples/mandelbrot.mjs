// Draws the Mandelbrot set into a PNG: node examples/mandelbrot.mjs [FILE]
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import cl from 'strictcl';
import { buildKernel, check, openDevice } from './support.mjs';

const [path = 'mandelbrot.png'] = process.argv.slice(2);
const [width, height, limit] = [768, 640, 100];
const [corner, pixelSize] = [[-2.25, -1.25], 1 / 256];
const steps = new Uint16Array(width * height);

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'mandelbrot');
const stepsBuffer = cl.createBuffer(context, cl.MEM_WRITE_ONLY, steps.byteLength);

cl.setKernelArg(kernel, 0, 'ushort*', stepsBuffer);
cl.setKernelArg(kernel, 1, 'float2', corner);
cl.setKernelArg(kernel, 2, 'float', pixelSize);
cl.setKernelArg(kernel, 3, 'int', limit);
cl.enqueueNDRangeKernel(queue, kernel, 2, null, [width, height], null);
cl.enqueueReadBuffer(queue, stepsBuffer, true, 0, steps.byteLength, steps);

const image = new PNG({ width, height });
steps.forEach((n, i) => {
  const glow = n === limit ? 0 : Math.sqrt(n / limit);
  image.data.set([255 * glow ** 1.5, 255 * glow, 255 * Math.sin(Math.PI * glow), 255], 4 * i);
});
writeFileSync(path, PNG.sync.write(image));
console.log(`Wrote ${path}`);

const expected = steps.map((_, i) => {
  const [cx, cy] = [corner[0] + (i % width) * pixelSize, corner[1] + Math.floor(i / width) * pixelSize];
  let [x, y, n] = [0, 0, 0];
  for (; n < limit && x * x + y * y <= 4; n++) [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
  return n;
});
// On the set's edge, floats and JavaScript's doubles escape at different steps.
check('Mandelbrot', steps, expected, { mayDiffer: steps.length / 1000 });
