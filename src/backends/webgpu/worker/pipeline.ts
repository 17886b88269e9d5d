import { roundUp } from '../../../common/size3';
import type { PipelineDescription } from '../protocol';

const MAX_BIND_GROUPS = 256;

interface CachedBindGroup {
  /** The buffer, offset and size of each storage binding. */
  readonly bindings: Uint32Array;
  readonly group: GPUBindGroup;
}

/** A compiled kernel variant or helper, with the bind groups that it has lately been given. */
export class Pipeline {
  pipeline!: GPUComputePipeline;
  readonly constants: GPUBuffer | null = null;
  readonly bindingWords: number;
  readonly parameterWords: number;
  readonly usesImmediates: boolean;
  private readonly descriptor: GPUComputePipelineDescriptor;
  private readonly storage: PipelineDescription['storage'];
  private readonly layout: GPUBindGroupLayout;
  private readonly fixedEntries: GPUBindGroupEntry[] = [];
  private readonly bindGroups = new Map<number, CachedBindGroup>();

  /** @param arena Where parameters lie that are not immediate data. */
  constructor(
    private readonly device: GPUDevice,
    description: PipelineDescription,
    arena: GPUBuffer,
  ) {
    const { code, storage, parameters, constants } = description;
    this.storage = storage;
    this.bindingWords = storage.length * 3;
    this.parameterWords = parameters.size / 4;
    this.usesImmediates = parameters.binding === null;

    const module = device.createShaderModule({ code });
    this.layout = device.createBindGroupLayout({ entries: layoutEntries(description) });
    const immediateSize = this.usesImmediates ? parameters.size : 0;
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.layout], immediateSize });
    this.descriptor = { layout, compute: { module, entryPoint: 'main' } };

    if (parameters.binding !== null && parameters.size > 0) {
      this.fixedEntries.push({
        binding: parameters.binding,
        resource: { buffer: arena, size: parameters.size },
      });
    }
    if (constants) {
      this.constants = createConstants(device, constants.bytes);
      this.fixedEntries.push({ binding: constants.binding, resource: { buffer: this.constants } });
    }
  }

  compile(): void {
    this.pipeline = this.device.createComputePipeline(this.descriptor);
  }

  async compileAside(): Promise<void> {
    this.pipeline = await this.device.createComputePipelineAsync(this.descriptor);
  }

  /** Buffer numbers are never reused, so an entry cannot go stale. */
  bindGroup(words: Uint32Array, start: number, buffers: ReadonlyMap<number, GPUBuffer>): GPUBindGroup {
    let hash = 0;
    for (let i = 0; i < this.bindingWords; i++)
      hash = Math.imul((hash ^ words[start + i]!) + 1, 0x9e3779b1) >> 2;
    const cached = this.bindGroups.get(hash);
    if (cached && startsWith(words, start, cached.bindings)) return cached.group;

    const bindings = words.slice(start, start + this.bindingWords);
    const entries = this.storage.map(({ binding }, i) => ({
      binding,
      resource: {
        buffer: buffers.get(bindings[i * 3]!)!,
        offset: bindings[i * 3 + 1],
        size: bindings[i * 3 + 2],
      },
    }));
    const group = this.device.createBindGroup({
      layout: this.layout,
      entries: [...entries, ...this.fixedEntries],
    });
    if (this.bindGroups.size >= MAX_BIND_GROUPS) this.bindGroups.clear();
    this.bindGroups.set(hash, { bindings, group });
    return group;
  }
}

function startsWith(words: Uint32Array, start: number, prefix: Uint32Array): boolean {
  for (let i = 0; i < prefix.length; i++) if (words[start + i] !== prefix[i]) return false;
  return true;
}

function layoutEntries({ storage, parameters, constants }: PipelineDescription): GPUBindGroupLayoutEntry[] {
  const entry = (binding: number, buffer: GPUBufferBindingLayout) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    buffer,
  });
  const entries = storage.map(({ binding, writable }) =>
    entry(binding, { type: writable ? 'storage' : 'read-only-storage' }),
  );
  if (parameters.binding !== null && parameters.size > 0) {
    entries.push(entry(parameters.binding, { type: 'uniform', hasDynamicOffset: true }));
  }
  if (constants) {
    entries.push(entry(constants.binding, { type: constants.uniform ? 'uniform' : 'read-only-storage' }));
  }
  return entries;
}

function createConstants(device: GPUDevice, bytes: Uint8Array): GPUBuffer {
  const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
  const padded = new Uint8Array(roundUp(bytes.length || 1, 16));
  padded.set(bytes);
  const buffer = device.createBuffer({ size: padded.length, usage: UNIFORM | STORAGE | COPY_DST });
  device.queue.writeBuffer(buffer, 0, padded);
  return buffer;
}
