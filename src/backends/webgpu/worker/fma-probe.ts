const code = `
@group(0) @binding(0) var<storage, read_write> values: array<f32, 4>;
@compute @workgroup_size(1) fn main() { values[3] = fma(values[0], values[1], values[2]); }`;

/** WGSL lets `fma` round twice. (1 + e)(1 - e) - 1 is -e² if it rounds once, and 0 otherwise. */
export async function isFmaFused(device: GPUDevice): Promise<boolean> {
  const e = 2 ** -20;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const values = device.createBuffer({ size: 16, usage: STORAGE | COPY_SRC | COPY_DST });
  const result = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [{ binding: 0, resource: { buffer: values } }];

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(values, 12, result, 0, 4);
  device.queue.writeBuffer(values, 0, Float32Array.of(1 + e, 1 - e, -1));
  device.queue.submit([encoder.finish()]);

  await result.mapAsync(GPUMapMode.READ);
  const fused = new Float32Array(result.getMappedRange())[0] === -e * e;
  values.destroy();
  result.destroy();
  return fused;
}
