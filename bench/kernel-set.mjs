// The kernels that are timed. `plan(job, n)` sets one up at side or length `n`: the first of `sizes` fills a GPU, and
// the second suits a software device. Results must agree with `native` within `tolerance` times the largest of them.
import { fileURLToPath } from 'node:url';

const own = (name) => fileURLToPath(new URL(`kernels/${name}.cl`, import.meta.url));
const example = (name) => fileURLToPath(new URL(`../examples/kernels/${name}.cl`, import.meta.url));
const [int, uint, float, float4, local] = ['int', 'uint', 'float', 'float4', 'local'].map(
  (type) => (value) => [type, value],
);

function words(length, seed = 1) {
  const values = new Uint32Array(length);
  for (let at = 0, state = Math.imul(seed, 0x9e3779b9); at < length; at++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[at] = state;
  }
  return values;
}

function floats(length, seed = 1, low = 0, high = 1) {
  const random = words(length, seed);
  const values = new Float32Array(random.buffer);
  for (let at = 0; at < length; at++) values[at] = low + ((high - low) * (random[at] >>> 8)) / 2 ** 24;
  return values;
}

const bytes = (length) => new Uint8Array(words(length / 4).buffer);
const zeros = (length) => new Float32Array(length);
const Mi = 2 ** 20;
const tile = [16, 16];

/** A filter with the parameters (in, out, width, height). */
const square = (name, input, output) => (job, n) =>
  job.launch(name, [n, n], tile, job.input(input(n * n)), job.output(output(n * n)), int(n), int(n));

export const ownKernels = [
  {
    name: 'vector add',
    path: example('vector_add'),
    sizes: [64 * Mi, Mi],
    plan: (job, n) =>
      job.launch(
        'vector_add',
        [n],
        null,
        job.input(floats(n)),
        job.input(floats(n, 2)),
        job.output(zeros(n)),
      ),
  },
  {
    name: 'triad',
    path: own('streaming'),
    sizes: [64 * Mi, Mi],
    plan: (job, n) =>
      job.launch(
        'triad',
        [n],
        [256],
        job.output(zeros(n)),
        job.input(floats(n)),
        job.input(floats(n, 2)),
        float(3),
      ),
  },
  { name: 'transpose', path: own('streaming'), sizes: [8192, 512], plan: square('transpose', floats, zeros) },
  {
    name: 'tiled matrix product',
    path: example('matrix_product'),
    options: '-DTILE=16',
    sizes: [4096, 128],
    plan(job, n) {
      const [a, b] = [1, 2].map((seed) => job.input(floats(n * n, seed)));
      job.launch('matrix_product', [n, n], tile, a, b, job.output(zeros(n * n)), int(n), int(n), int(n));
    },
  },
  {
    name: 'register-blocked product',
    path: own('blocked_product'),
    sizes: [4096, 128],
    plan(job, n) {
      const [a, b] = [1, 2].map((seed) => job.input(floats(n * n, seed)));
      job.launch('blocked_product', [n / 4, n / 4], tile, a, b, job.output(zeros(n * n)), int(n));
    },
  },
  {
    name: 'unrolled matrix product',
    path: own('unrolled_product'),
    sizes: [4096, 256],
    plan(job, n) {
      const [a, b] = [1, 2].map((seed) => job.input(floats(n * n, seed)));
      const c = job.output(floats(n * n, 3));
      job.launch('unrolled_product', [n / 4, n / 4], [16, 4], a, b, c, int(n), float(1.5), float(0.5));
    },
  },
  {
    name: 'n-body',
    path: example('n_body'),
    sizes: [65536, 1024],
    tolerance: 1e-3,
    plan(job, n) {
      const [moved, velocities] = [job.output(zeros(4 * n)), job.output(zeros(4 * n))];
      job.launch('n_body', [n], [256], job.input(floats(4 * n)), moved, velocities, float(1e-4), float(0.01));
    },
  },
  {
    name: 'reduction',
    path: example('reduction'),
    sizes: [128 * Mi, Mi],
    plan(job, n) {
      const groups = n / 32768;
      job.launch(
        'reduction',
        [256 * groups],
        [256],
        job.input(floats(n)),
        uint(n),
        job.output(zeros(groups)),
        local(1024),
      );
    },
  },
  {
    name: 'scan',
    path: own('networks'),
    sizes: [64 * Mi, Mi / 4],
    plan(job, n) {
      const [out, totals] = [n, n / 512].map((length) => job.output(new Uint32Array(length)));
      job.launch('scan', [n / 2], [256], job.input(words(n)), out, totals, local(2048));
    },
  },
  {
    name: 'histogram',
    path: example('histogram'),
    sizes: [256 * Mi, Mi],
    plan: (job, n) =>
      job.launch(
        'histogram',
        [n / 256],
        [256],
        job.input(bytes(n)),
        uint(n),
        job.output(new Uint32Array(256)),
      ),
  },
  {
    name: 'Mandelbrot',
    path: example('mandelbrot'),
    sizes: [4096, 256],
    // Rounding decides when a point near the boundary escapes.
    mayDiffer: 0.01,
    plan: (job, n) =>
      job.launch(
        'mandelbrot',
        [n, n],
        tile,
        job.output(new Uint16Array(n * n)),
        ['float2', [-2, -1.5]],
        float(3 / n),
        int(500),
      ),
  },
  {
    name: '2D stencil',
    path: own('streaming'),
    sizes: [8192, 512],
    plan: square('stencil_2d', floats, zeros),
  },
  {
    name: '3D stencil',
    path: own('streaming'),
    sizes: [512, 64],
    plan(job, n) {
      const length = n ** 3 / 2;
      job.launch(
        'stencil_3d',
        [n, n],
        [32, 8],
        job.input(floats(length)),
        job.output(zeros(length)),
        int(n),
        int(n),
        int(n / 2),
      );
    },
  },
  {
    name: 'sparse matrix-vector',
    path: own('streaming'),
    sizes: [4 * Mi, Mi / 16],
    plan(job, n) {
      const starts = new Int32Array(n + 1);
      for (const [row, word] of words(n).entries()) starts[row + 1] = starts[row] + 4 + (word % 9);
      const columns = words(starts[n], 2);
      for (let row = 0; row < n; row++) {
        for (let at = starts[row]; at < starts[row + 1]; at++) columns[at] = (row + (columns[at] % 4096)) % n;
      }
      const inputs = [starts, columns, floats(starts[n]), floats(n, 3)].map((data) => job.input(data));
      job.launch('sparse_product', [n], [128], ...inputs, job.output(zeros(n)));
    },
  },
  {
    name: 'bitonic sort',
    path: own('networks'),
    sizes: [16 * Mi, Mi / 32],
    plan(job, n) {
      const keys = job.output(words(n));
      for (let run = 2; run <= n; run *= 2) {
        for (let distance = run / 2; distance >= 1; distance /= 2) {
          job.launch('bitonic_step', [n / 2], [256], keys, uint(run), uint(distance));
        }
      }
    },
  },
  {
    name: 'FFT',
    path: own('networks'),
    sizes: [32 * Mi, Mi / 16],
    plan: (job, n) =>
      job.launch('fft', [n / 2], [256], job.input(floats(2 * n, 1, -1, 1)), job.output(zeros(2 * n))),
  },
  {
    name: 'FFT in registers',
    path: own('register_fft'),
    sizes: [32 * Mi, Mi / 16],
    plan: (job, n) =>
      job.launch('register_fft', [n / 8], [64], job.input(floats(2 * n, 1, -1, 1)), job.output(zeros(2 * n))),
  },
  {
    name: 'random walk',
    path: own('arithmetic'),
    sizes: [Mi, 4096],
    plan: (job, n) =>
      job.launch('random_walk', [n], [256], job.input(words(n)), job.output(new Int32Array(n)), int(2000)),
  },
  {
    name: 'k-means assignment',
    path: own('arithmetic'),
    sizes: [Mi, 8192],
    // Rounding decides between two centres that are equally near.
    mayDiffer: 1e-4,
    plan(job, n) {
      const inputs = [floats(34 * n), floats(34 * 20, 2)].map((data) => job.input(data));
      job.launch(
        'nearest_centre',
        [n],
        [256],
        ...inputs,
        job.output(new Int32Array(n)),
        ...[n, 20, 34].map(int),
      );
    },
  },
  {
    name: 'Black-Scholes',
    path: own('arithmetic'),
    sizes: [32 * Mi, Mi / 4],
    plan(job, n) {
      const inputs = [floats(n, 1, 5, 30), floats(n, 2, 1, 100), floats(n, 3, 0.25, 10)].map((data) =>
        job.input(data),
      );
      job.launch(
        'black_scholes',
        [n],
        [256],
        ...inputs,
        job.output(zeros(n)),
        job.output(zeros(n)),
        float(0.02),
        float(0.3),
      );
    },
  },
  {
    name: 'reaction rates',
    path: own('reaction_rates'),
    sizes: [Mi, 8192],
    plan(job, n) {
      const inputs = [floats(n, 1, 800, 2400), floats(22 * n, 2), floats(22 * n, 3, 0.5, 1.5)].map((data) =>
        job.input(data),
      );
      const rates = [job.output(zeros(64 * n)), job.output(zeros(64 * n))];
      job.launch('reaction_rates', [n], [128], ...inputs, ...rates, int(n));
    },
  },
  {
    name: 'uchar4 blur',
    path: own('filters'),
    sizes: [8192, 512],
    plan: square(
      'blur_rgba',
      (length) => bytes(4 * length),
      (length) => new Uint8Array(4 * length),
    ),
  },
  {
    name: 'Sobel on single bytes',
    path: own('filters'),
    sizes: [8192, 512],
    plan: square('sobel_bytes', bytes, (length) => new Uint8Array(length)),
  },
  {
    name: 'sampled-image rotation',
    path: own('filters'),
    sizes: [8192, 512],
    // A texture unit keeps only 8 bits of each filter weight.
    tolerance: 0.01,
    plan(job, n) {
      const [from, to] = [
        job.image(n, n, bytes(4 * n * n)),
        job.outputImage(n, n, new Uint8Array(4 * n * n)),
      ];
      job.launch('rotate_image', [n, n], tile, from, to, float(Math.cos(0.3)), float(Math.sin(0.3)));
    },
  },
  {
    name: '64-bit hash',
    path: own('arithmetic'),
    sizes: [4 * Mi, Mi / 32],
    plan: (job, n) =>
      job.launch(
        'hash_64',
        [n],
        [256],
        job.input(words(32 * n)),
        job.output(new Uint32Array(2 * n)),
        uint(16),
        ['ulong', 42],
      ),
  },
];

const darktable = (name) => ({ package: 'darktable', path: `usr/share/darktable/kernels/${name}.cl` });
const ufo = (name) => ({ package: 'ufo-filters-data', path: `usr/share/ufo/${name}.cl` });

function backproject(name, sinogramOf) {
  return (job, n) => {
    const angles = Float32Array.from({ length: n }, (_, at) => (Math.PI * at) / n);
    const sinogram = sinogramOf(
      job,
      n,
      Float32Array.from({ length: n * (n + 1) }, (_, at) => 1 + Math.sin(at / 97)),
    );
    const tables = [Math.sin, Math.cos].map((of) => job.input(angles.map(of)));
    job.launch(
      name,
      [n, n],
      tile,
      sinogram,
      job.output(zeros(n * n)),
      ...tables,
      uint(0),
      uint(0),
      uint(0),
      uint(n),
      float(n / 2),
    );
  };
}

/** Kernels of Debian packages, as they are. Their paths lie within the package. */
const debianKernels = [
  {
    name: 'darktable: Gaussian column',
    ...darktable('gaussian'),
    sizes: [32768, 512],
    plan(job, n) {
      const [from, to] = [job.input(floats(2048 * n)), job.output(zeros(2048 * n))];
      const factors = [0.2, 0.1, 0.15, -0.05, -0.9, 0.2, 1, 0.33].map(float);
      job.launch(
        'gaussian_column_4c',
        [n],
        [64],
        from,
        to,
        uint(n),
        uint(512),
        ...factors,
        float4([1, 1, 1, 1]),
        float4([0, 0, 0, 0]),
      );
    },
  },
  {
    name: 'darktable: vibrance',
    ...darktable('extended'),
    sizes: [4096, 256],
    plan(job, n) {
      const [from, to] = [
        job.image(n, n, floats(4 * n * n, 1, 0, 100)),
        job.outputImage(n, n, zeros(4 * n * n)),
      ];
      job.launch('vibrance', [n, n], null, from, to, int(n), int(n), float(0.25));
    },
  },
  {
    name: 'UFO: back-projection',
    ...ufo('backproject'),
    sizes: [2048, 128],
    tolerance: 1e-3,
    plan: backproject('backproject_nearest', (job, _, data) => job.input(data)),
  },
  {
    name: 'UFO: sampled back-projection',
    ...ufo('backproject'),
    sizes: [2048, 128],
    tolerance: 1e-3,
    plan: backproject('backproject_tex', (job, n, data) => job.image(n, n, data.subarray(0, n * n))),
  },
  {
    name: 'UFO: median',
    ...ufo('median'),
    options: '-DMEDIAN_BOX_SIZE=3',
    sizes: [4096, 256],
    plan: (job, n) =>
      job.launch(
        'filter_inner',
        [n, n],
        tile,
        job.input(floats((n + 2) ** 2)),
        job.output(zeros((n + 2) ** 2)),
      ),
  },
  {
    name: 'silx: 2D convolution',
    package: 'python3-silx',
    path: 'usr/lib/python3/dist-packages/silx/resources/opencl/convolution.cl',
    sizes: [4096, 256],
    plan(job, n) {
      const buffers = [job.input(floats(n * n)), job.output(zeros(n * n)), job.input(floats(49, 2))];
      job.launch('convol_2D_XY', [n, n, 1], null, ...buffers, ...[7, 7, n, n, 1].map(int));
    },
  },
];

export const kernelSet = [...ownKernels, ...debianKernels];
export const kernelNamed = (name) => kernelSet.find((kernel) => kernel.name === name);
