/**
 * The compiler's first run is up to ten times slower than a later one, as V8 has to warm up and the library has to be
 * read. So it practises while the GPU worker starts.
 */
import { build } from '../../compiler';
import { emitWgsl } from '../../compiler/back/wgsl';
import { typicalVariant } from '../../compiler/back/wgsl/typical-variant';
import { parseCompileOptions } from '../../compiler/options';
import { sha256 } from '../../host/digest';
import { coreCount } from '../../host/system';
import { compiler } from '../translating/executable';
import { likelyTarget } from './limits';

/** Each is quick, since the worker may be ready before it ends. */
const SAMPLES = [
  `#define SIZE 8
  __attribute__((reqd_work_group_size(SIZE, 1, 1)))
  kernel void tiles(global float *data, int count) {
    local float tile[SIZE];
    int id = get_local_id(0);
    float sum = 0.0f;
    for (int i = 0; i < count; i += SIZE) {
      tile[id] = i + id < count && id > 0 ? data[i + id] : 1.0f;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < SIZE; k++) if (k != id) sum += fabs(tile[k]) * sum;
    }
    data[get_global_id(0)] = sum;
  }`,
  `#define MIX(a, b) ((a) * 0.5f + (b) / 3.0f)
  float2 turn(float angle) { return (float2)(cos(angle), sin(angle)); }
  kernel void math(global float2 *data, float scale) {
    size_t i = get_global_id(0);
    float x = MIX(data[i].x, exp(data[i].y)), y = fmax(sqrt(log(x)), scale);
    data[i] = turn(y) * x;
  }`,
  `constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  kernel void images(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, smooth, convert_float2(at)));
  }`,
  `typedef struct { uint count; uchar bytes[4]; } Item;
  constant int weights[4] = {1, 2, 3, 4};
  kernel void integers(global Item *items, global uchar4 *out, global ulong *hash, uint count) {
    int sums[4] = {0};
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
      for (int k = 0; k < 4; k++) sums[k] += clamp(items[i].bytes[k] * weights[k], 0, 255);
    out[get_group_id(0)] = convert_uchar4_sat((int4)(sums[0], sums[1], sums[2], sums[3]));
    hash[min(atomic_inc(&items->count), count)] *= hash[0] >> 7;
  }`,
];
/** V8 has optimised the busy parts by then. */
const ROUNDS = 6;

export function warmUpCompiler(hasStarted: () => boolean): void {
  // These load modules that the first launch would wait for.
  compiler();
  sha256('');
  // With few cores, more would take the worker's time.
  const count = coreCount() > 2 ? ROUNDS * SAMPLES.length : 1;
  for (let at = 0; at < count && (at === 0 || !hasStarted()); at++) {
    const text = SAMPLES[at % SAMPLES.length]!;
    const { module } = build({ text }, parseCompileOptions('', 'build'), likelyTarget()).result!;
    for (const kernel of module.kernels) emitWgsl(kernel, typicalVariant(kernel));
  }
}
