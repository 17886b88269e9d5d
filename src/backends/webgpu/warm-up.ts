import { build } from '../../compiler';
import { emitWgsl } from '../../compiler/back/wgsl';
import { typicalVariant } from '../../compiler/back/wgsl/typical-variant';
import { parseCompileOptions } from '../../compiler/options';
import { typicalTarget } from './limits';

const SOURCE = `
  #define SIZE 8
  __attribute__((reqd_work_group_size(SIZE, 1, 1)))
  kernel void sample(global float *data, int count) {
    local float tile[SIZE];
    int id = get_local_id(0);
    float sum = 0.0f;
    for (int i = 0; i < count; i += SIZE) {
      tile[id] = i + id < count && id > 0 ? data[i + id] : 1.0f;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < SIZE; k++) if (k != id) sum += fabs(tile[k]) * sum;
    }
    data[get_global_id(0)] = sum;
  }`;

/** The compiler's first run is several times slower than its second, so it is made while the GPU worker starts. */
export function warmUpCompiler(): void {
  const { module } = build({ text: SOURCE }, parseCompileOptions('', 'build'), typicalTarget()).result!;
  for (const kernel of module.kernels) emitWgsl(kernel, typicalVariant(kernel));
}
