/** Finds out what WebGPU leaves to the adapter, by running one small shader. */
import type { AdapterFacts } from '../protocol';

/** Of the binding. The buffer is twice as long, so that a stray write would show. */
const WORDS = 8;
const code = `
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(1) fn main() {
  words[3] = bitcast<u32>(fma(bitcast<f32>(words[0]), bitcast<f32>(words[1]), bitcast<f32>(words[2])));
  words[words[4]] = 1u;
  words[words[5]] = 1u;
}`;

export async function probe(device: GPUDevice): Promise<Pick<AdapterFacts, 'fusedFma' | 'dropsStrayWrites'>> {
  // WGSL lets `fma` round twice. (1 + e)(1 - e) - 1 is -e² if it rounds once, and 0 otherwise.
  const e = 2 ** -20;
  const given = new Uint32Array(2 * WORDS);
  new Float32Array(given.buffer).set([1 + e, 1 - e, -1]);
  given.set([WORDS, 2 ** 32 - 1], 4);

  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = given.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const result = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [{ binding: 0, resource: { buffer, size: 4 * WORDS } }];

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, result, 0, size);
  device.queue.writeBuffer(buffer, 0, given);
  device.queue.submit([encoder.finish()]);

  await result.mapAsync(GPUMapMode.READ);
  const found = result.getMappedRange();
  const facts = {
    fusedFma: new Float32Array(found)[3] === -e * e,
    dropsStrayWrites: new Uint32Array(found).every((word, at) => at === 3 || word === given[at]),
  };
  buffer.destroy();
  result.destroy();
  return facts;
}
