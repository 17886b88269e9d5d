import { build } from '../../compiler';
import { parseCompileOptions } from '../../compiler/options';
import type { Target } from '../../compiler/target';
import { emitWgsl } from '../../compiler/wgsl';

const SOURCE = `
  #define SIZE 8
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

const target: Target = {
  addressBits: 32,
  extensions: [],
  features: [],
  deviceVersion: 300,
  languageVersions: [120],
  embeddedProfile: false,
  imageSupport: true,
  fusedFma: true,
  floatDenormals: false,
};

/** The compiler's first run is several times slower than its second. This has it while the GPU worker starts. */
export function warmUpCompiler(): void {
  const { module } = build({ text: SOURCE }, parseCompileOptions('', 'build'), target).result!;
  emitWgsl(module.kernels[0]!, {
    arguments: [{ kind: 'buffer' }, { kind: 'value' }],
    placements: [{ binding: 0, offset: false }, null],
    localSize: [8, 1, 1],
    padded: false,
    partial: false,
    folded: false,
    software: false,
    subgroups: false,
    immediateBytes: 0,
  });
}
