// Times the tiled matrix product in doubles on `webgpu`, beside the same in floats.
import { fileURLToPath } from 'node:url';
import { openBoth } from './devices.mjs';
import { KernelJob, timeInTurn } from './kernel-job.mjs';

const PATH = fileURLToPath(new URL('../examples/kernels/matrix_product.cl', import.meta.url));

function product(device, side, Elements, options) {
  const job = new KernelJob(device, PATH, `-DTILE=16 ${options}`);
  const [a, b] = [1, 2].map((seed) =>
    job.input(Elements.from({ length: side * side }, (_, at) => Math.sin(seed * at))),
  );
  const sides = new Array(3).fill(['int', side]);
  job.launch('matrix_product', [side, side], [16, 16], a, b, job.output(new Elements(side * side)), ...sides);
  job.run(1);
  return job;
}

export function doubleTimes() {
  const { native, webgpu } = openBoth();
  const side = webgpu.isGpu ? 2048 : 128;
  const [doubles, reference] = [webgpu, native].map((device) =>
    product(device, side, Float64Array, '-Dfloat=double'),
  );
  const floats = product(webgpu, side, Float32Array, '');
  const [[actual], [expected]] = [doubles.results(), reference.results()];
  if (!expected.every((sum, at) => Math.abs(actual[at] - sum) <= 1e-15 * side))
    throw new Error("The product in doubles differs from native's.");
  const [ours, theirs] = timeInTurn(doubles, floats);
  for (const job of [doubles, reference, floats]) job.release();
  const row = {
    name: 'Tiled matrix product in doubles',
    against: 'in floats',
    unit: 'ms',
    target: 25,
    ours,
    theirs,
  };
  return { device: webgpu.name, rows: [row] };
}
