// Lets a cloud of bodies fall together, with vector types and two buffers that swap roles each step.
import cl from 'strictcl';
import { bufferOf, buildKernel, check, openDevice, randomFloats } from './support.mjs';

const [count, steps, dt, softening] = [512, 5, 0.05, 0.01];
const start = randomFloats(count * 4, 1).map((value, i) => (i % 4 === 3 ? value / count : value));

const { context, queue } = openDevice();
const kernel = buildKernel(context, 'n_body');
let current = bufferOf(context, start, cl.MEM_READ_WRITE);
let next = cl.createBuffer(context, cl.MEM_READ_WRITE, start.byteLength);

cl.setKernelArg(kernel, 2, 'float4*', bufferOf(context, new Float32Array(count * 4), cl.MEM_READ_WRITE));
cl.setKernelArg(kernel, 3, 'float', dt);
cl.setKernelArg(kernel, 4, 'float', softening);
for (let step = 0; step < steps; step++) {
  cl.setKernelArg(kernel, 0, 'float4*', current);
  cl.setKernelArg(kernel, 1, 'float4*', next);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [count], null);
  [current, next] = [next, current];
}
const end = new Float32Array(count * 4);
cl.enqueueReadBuffer(queue, current, true, 0, end.byteLength, end);

function simulate() {
  const bodies = Float64Array.from(start);
  const velocities = new Float64Array(bodies.length);
  for (let step = 0; step < steps; step++) {
    for (let i = 0; i < bodies.length; i += 4) {
      for (let j = 0; j < bodies.length; j += 4) {
        const [x, y, z] = [
          bodies[j] - bodies[i],
          bodies[j + 1] - bodies[i + 1],
          bodies[j + 2] - bodies[i + 2],
        ];
        const pull = (dt * bodies[j + 3]) / (x * x + y * y + z * z + softening) ** 1.5;
        velocities[i] += x * pull;
        velocities[i + 1] += y * pull;
        velocities[i + 2] += z * pull;
      }
    }
    for (let i = 0; i < bodies.length; i++) bodies[i] += velocities[i] * dt;
  }
  return bodies;
}
check('N-body', end, simulate(), { tolerance: 1e-5 });
