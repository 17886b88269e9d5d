// The most used math functions, as kernels in the form of kernel-set.mjs.
import { fileURLToPath } from 'node:url';

const CALLS = `exp(-x) exp2(x) log(x) log2(x) log1p(x) pow(x,y) sqrt(x) rsqrt(x) cbrt(x) sin(x) cos(x)
  sincos(x,&other)*other tan(x/8) asin(x/16) atan2(x,y) tanh(x) erf(x) erfc(x) hypot(x,y) fmax(x,y) fmod(x,y)`;

export const mathKernels = CALLS.split(/\s+/).map((call) => ({
  name: `\`${call}\``,
  path: fileURLToPath(new URL('kernels/math.cl', import.meta.url)),
  options: `-DCALL=${call}`,
  sizes: [2 ** 22, 2 ** 10],
  tolerance: 1e-4,
  plan: (job, n) => job.launch('sum_calls', [n], [256], job.output(new Float32Array(n)), ['float', 1.7]),
}));
