/** Finds out what WebGPU leaves to the adapter, by running one small shader. */
import { floatToHalf, halfToFloat } from '../../../common/half';
import type { AdapterFacts } from '../protocol';

export type ProbedFacts = Pick<
  AdapterFacts,
  'fusedFma' | 'dropsStrayWrites' | 'storesLanes' | 'exactHalves' | 'subGroupLanes'
>;

/** WGSL leaves open how a float rounds to a half. These are ties, their neighbours, denormals and what overflows. */
const HALF_CASES = [1 + 2 ** -11, 1 + 3 * 2 ** -11, 1 + 2 ** -11 + 2 ** -23, 2 ** -25, 2 ** -25 + 2 ** -48]
  .concat(3 * 2 ** -25, 1023.5 * 2 ** -24, 1023 * 2 ** -24, 65_519, 65_520, 1e9, Infinity, NaN, 0)
  .flatMap((value) => [value, -value]);
/** In words, and aligned for a binding. */
const HALVES_AT = 64;

/** Of the binding. The buffer is longer, so that a stray write would show. */
const WORDS = 9;
/** Leaves the last subgroup partly empty. */
const GROUP_SIZE = 101;

/** Word 6 is cleared unless each subgroup holds consecutive work-items, from a multiple of its size. */
const SUBGROUP_TEST = `
  let first = subgroupBroadcastFirst(item);
  if lane != item % size || first != item - lane { words[6] = 0u; }`;

const codeFor = (subgroups: boolean): string => `
${subgroups ? 'enable subgroups; diagnostic(off, subgroup_uniformity);' : ''}
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> halves: array<vec2u>;
var<workgroup> vectors: array<vec4u, 32>;
@compute @workgroup_size(${GROUP_SIZE}) fn main(
  @builtin(local_invocation_index) item: u32,
  ${subgroups ? '@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) size: u32' : ''}
) {
  ${subgroups ? SUBGROUP_TEST : ''}
  vectors[item / 4u][item % 4u] = item + 1u;
  workgroupBarrier();
  if vectors[item / 4u][item % 4u] != item + 1u { words[7] = 0u; }
  if item > 0u { return; }
  words[3] = bitcast<u32>(fma(bitcast<f32>(words[0]), bitcast<f32>(words[1]), bitcast<f32>(words[2])));
  words[words[4]] = 1u;
  words[words[5]] = 1u;
  for (var at = 0u; at < arrayLength(&halves); at++) {
    let bits = pack2x16float(vec2f(bitcast<f32>(halves[at].x), 0)) | halves[at].y;
    halves[at] = vec2u(bitcast<u32>(unpack2x16float(bits).x), bits);
  }
}`;

export async function probe(device: GPUDevice, info: GPUAdapterInfo): Promise<ProbedFacts> {
  const { features, limits } = device;
  // A kernel with sub-groups runs each group as one row.
  const subgroups =
    features.has('subgroups') && limits.maxComputeWorkgroupSizeX >= limits.maxComputeInvocationsPerWorkgroup;
  // WGSL lets `fma` round twice. (1 + e)(1 - e) - 1 is -e² if it rounds once, and 0 otherwise.
  const e = 2 ** -20;
  const given = new Uint32Array(HALVES_AT + 2 * HALF_CASES.length);
  new Float32Array(given.buffer).set([1 + e, 1 - e, -1]);
  given.set([WORDS, 2 ** 32 - 1, (subgroups && info.subgroupMinSize) || 0, 1], 4);
  new Float32Array(given.buffer).set(
    HALF_CASES.flatMap((value) => [value, 0]),
    HALVES_AT,
  );

  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = given.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const result = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  const module = device.createShaderModule({ code: codeFor(subgroups) });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [
    { binding: 0, resource: { buffer, size: 4 * WORDS } },
    { binding: 1, resource: { buffer, offset: 4 * HALVES_AT } },
  ];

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
  const [floats, words] = [new Float32Array(found), new Uint32Array(found)];
  const facts = {
    fusedFma: floats[3] === -e * e,
    dropsStrayWrites: words.every(
      (word, at) => at === 3 || at === 6 || at === 7 || at >= HALVES_AT || word === given[at],
    ),
    storesLanes: words[7] === 1,
    exactHalves: HALF_CASES.every((value, at) => {
      const results = [floats[HALVES_AT + 2 * at], halfToFloat(words[HALVES_AT + 2 * at + 1]!)];
      return results.every((result) => Object.is(result, halfToFloat(floatToHalf(value))));
    }),
    subGroupLanes: words[6]!,
  };
  buffer.destroy();
  result.destroy();
  return facts;
}
