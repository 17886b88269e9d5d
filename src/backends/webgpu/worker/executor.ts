import { addressOf, bytesAt } from '../host-address';
import {
  type AdapterFacts,
  BINDING_ALIGNMENT,
  LARGE_TRANSFER_BYTES,
  lengthOf,
  Op,
  opOf,
  type PipelineDescription,
  Sink,
} from '../protocol';
import type { Batcher } from './batcher';
import { noteDroppedPipeline } from './collector';
import type { Faults } from './faults';
import type { HostLink } from './host-link';
import { Pipeline } from './pipeline';
import type { Receiver } from './staging';

/** Dawn cuts smaller buffers from blocks that it keeps for as long as the device lives. */
const POOLED_BUFFER_LIMIT = 4 << 20;

/** Does what the ring's records say, one at a time. */
export class Executor {
  /** While there are any, Dawn must be polled, and the worker must not be stopped. */
  compilationsAside = 0;
  private readonly ring: Uint32Array;
  private readonly buffers = new Map<number, GPUBuffer>();
  private readonly pipelines = new Map<number, Pipeline>();
  /** Dawn crashes on a view of shared memory, so immediate data is copied here first. */
  private readonly immediates: Uint32Array;
  /** Passing Dawn the ArrayBuffer takes a third of the time that passing the typed array does. */
  private readonly immediateBuffer: ArrayBuffer;
  /** Whether the current record found no memory, and is to be tried again. */
  private isRetryDue = false;
  // What the current compute pass has been told already.
  private pass: GPUComputePassEncoder | null = null;
  private pipeline: Pipeline | null = null;
  private bindGroup: GPUBindGroup | null = null;

  constructor(
    private readonly device: GPUDevice,
    private readonly adapter: AdapterFacts,
    private readonly host: HostLink,
    private readonly batcher: Batcher,
    private readonly faults: Faults,
  ) {
    this.ring = host.ring;
    this.immediateBuffer = new ArrayBuffer(adapter.immediateBytes);
    this.immediates = new Uint32Array(this.immediateBuffer);
  }

  /** Returns where the next record starts. */
  execute(position: number): number {
    const header = this.ring[position]!;
    const op = opOf(header);
    if (op === Op.Wrap) return 0;
    this.perform(op, position + 1);
    if (this.isRetryDue) return position;
    this.batcher.submitIfFull();
    return position + lengthOf(header);
  }

  private perform(op: number, at: number): void {
    const { ring, batcher } = this;
    switch (op) {
      case Op.Dispatch:
        this.dispatch(at);
        break;
      case Op.EndCommand:
        batcher.endCommand(ring[at]!);
        if (ring[at + 1]) batcher.submit();
        break;
      case Op.CreateBuffer:
        this.createBuffer(ring[at]!, ring[at + 1]!, ring[at + 2] === 1);
        break;
      case Op.DestroyBuffer:
        this.destroyBuffer(ring[at]!);
        break;
      case Op.CreatePipeline:
        this.createPipeline(ring[at]!, ring[at + 1] === 1);
        break;
      case Op.CreatePipelineAside:
        this.createPipelineAside(ring[at]!);
        break;
      case Op.DestroyPipeline:
        this.destroyPipeline(ring[at]!);
        break;
      case Op.Copy:
        batcher
          .encoder()
          .copyBufferToBuffer(
            this.buffer(at),
            ring[at + 1]!,
            this.buffer(at + 2),
            ring[at + 3]!,
            ring[at + 4],
          );
        break;
      case Op.Clear:
        batcher.encoder().clearBuffer(this.buffer(at), ring[at + 1], ring[at + 2]);
        break;
      // A buffer's first contents follow its creation without waiting to hear whether that was refused.
      case Op.Write:
        if (this.buffer(at)) this.write(this.buffer(at), ring[at + 1]!, ring[at + 2]!, at + 3);
        break;
      case Op.WriteFromAddress:
        if (this.buffer(at))
          this.writeChunk(this.buffer(at), ring[at + 1]!, ring[at + 2]!, this.address(at + 3));
        break;
      case Op.WriteFromMessage: {
        const bytes = this.host.takeSentBytes();
        if (this.buffer(at)) this.writeSentChunk(this.buffer(at), ring[at + 1]!, bytes);
        break;
      }
      case Op.Read:
        batcher.read(this.buffer(at), ring[at + 1]!, ring[at + 2]!, this.receiver(at + 3));
        break;
      case Op.Timestamp:
        batcher.timestamp({ serial: ring[at]!, edge: ring[at + 1]! });
        break;
      case Op.Close:
        this.faults.add('the WebGPU device was closed');
        break;
    }
  }

  private buffer(at: number): GPUBuffer {
    return this.buffers.get(this.ring[at]!)!;
  }

  private address(at: number): bigint {
    return (BigInt(this.ring[at + 1]!) << 32n) | BigInt(this.ring[at]!);
  }

  private createBuffer(id: number, size: number, wantsAnswer: boolean): void {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const create = () => this.buffers.set(id, this.device.createBuffer({ size, usage }));
    const refusal = this.faults.attempt(create);
    if (refusal !== null) this.buffers.delete(id);
    this.isRetryDue = refusal !== null && !this.isRetryDue;
    if (this.isRetryDue) this.batcher.drain();
    else this.conclude(refusal, wantsAnswer);
    // They take longer to start than a transfer does.
    if (size >= LARGE_TRANSFER_BYTES) this.host.helpers.start();
  }

  private destroyBuffer(id: number): void {
    const buffer = this.buffers.get(id);
    if (!buffer) return;
    this.buffers.delete(id);
    this.batcher.destroy(buffer);
    if (buffer.size >= POOLED_BUFFER_LIMIT) this.batcher.reclaimMemory();
  }

  private createPipeline(id: number, wantsAnswer: boolean): void {
    const description = this.host.takePipelineDescription();
    // The GPU can work while the driver compiles.
    this.batcher.submit();
    const create = () => this.addPipeline(id, description).compile();
    this.conclude(this.faults.attempt(create), wantsAnswer);
  }

  private createPipelineAside(id: number): void {
    const description = this.host.takePipelineDescription();
    const end = (succeeded: boolean): void => {
      this.compilationsAside--;
      this.host.post({ kind: 'compiled', pipeline: id, succeeded });
    };
    this.compilationsAside++;
    this.batcher.submit();
    // A fault in the code also rejects the promise.
    this.faults.attempt(() =>
      this.addPipeline(id, description)
        .compileAside()
        .then(
          () => end(true),
          () => end(false),
        ),
    );
  }

  private addPipeline(id: number, description: PipelineDescription): Pipeline {
    const pipeline = new Pipeline(this.device, description, this.batcher.arena.buffer);
    this.pipelines.set(id, pipeline);
    return pipeline;
  }

  private destroyPipeline(id: number): void {
    const { constants } = this.pipelines.get(id)!;
    this.pipelines.delete(id);
    if (constants) this.batcher.destroy(constants);
    noteDroppedPipeline();
  }

  private conclude(refusal: string | null, wantsAnswer: boolean): void {
    if (wantsAnswer) this.host.post({ kind: 'answer', refusal });
    else if (refusal !== null) this.faults.add(`WebGPU reported an error: ${refusal}`);
  }

  private dispatch(at: number): void {
    const { ring } = this;
    const pipeline = this.pipelines.get(ring[at]!)!;
    const bindGroup = pipeline.bindGroup(ring, at + 4, this.buffers);
    const parametersAt = at + 4 + pipeline.bindingWords;
    const { parameterWords } = pipeline;

    const pass = this.batcher.pass();
    const samePipeline = pass === this.pass && pipeline === this.pipeline;
    if (!samePipeline) pass.setPipeline(pipeline.pipeline);
    if (parameterWords > 0 && !pipeline.usesImmediates) {
      const offset = this.batcher.arena.add(ring, parametersAt, parameterWords, BINDING_ALIGNMENT);
      pass.setBindGroup(0, bindGroup, [offset]);
    } else {
      if (!samePipeline || bindGroup !== this.bindGroup) pass.setBindGroup(0, bindGroup);
      const changed = this.takeImmediates(parametersAt, parameterWords);
      if (parameterWords > 0 && (changed || !samePipeline))
        pass.setImmediates(0, this.immediateBuffer, 0, parameterWords * 4);
    }
    pass.dispatchWorkgroups(ring[at + 1]!, ring[at + 2], ring[at + 3]);
    this.pass = pass;
    this.pipeline = pipeline;
    this.bindGroup = bindGroup;
  }

  /** Returns whether they differ from the last ones. */
  private takeImmediates(at: number, count: number): boolean {
    let changed = false;
    for (let i = 0; i < count; i++) {
      changed ||= this.immediates[i] !== this.ring[at + i];
      this.immediates[i] = this.ring[at + i]!;
    }
    return changed;
  }

  private write(buffer: GPUBuffer, offset: number, size: number, at: number): void {
    const { arena } = this.batcher;
    const staged = arena.add(this.ring, at, size / 4, 4);
    this.batcher.encoder().copyBufferToBuffer(arena.buffer, staged, buffer, offset, size);
  }

  private writeChunk(buffer: GPUBuffer, offset: number, size: number, source: bigint): void {
    const { batcher, host } = this;
    if (this.adapter.software) batcher.writeChunkDirectly(buffer, offset, bytesAt(source, size));
    else
      batcher.writeChunk(buffer, offset, size, (page) => host.copyTogether(addressOf(page)!, source, size));
  }

  private writeSentChunk(buffer: GPUBuffer, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    if (this.adapter.software) this.batcher.writeChunkDirectly(buffer, offset, bytes);
    else this.batcher.writeChunk(buffer, offset, bytes.length, (page) => page.set(bytes));
  }

  private receiver(at: number): Receiver {
    const sink = this.ring[at];
    if (sink === Sink.Mailbox) return this.toMailbox;
    if (sink === Sink.Message) return this.toMessage;
    const target = this.address(at + 1);
    return (mapped) => this.host.copyTogether(target, addressOf(mapped)!, mapped.length);
  }

  private readonly toMailbox: Receiver = (bytes) => this.host.mailbox.set(bytes);

  private readonly toMessage: Receiver = (mapped) => {
    const bytes = mapped.slice();
    this.host.post({ kind: 'data', bytes }, [bytes.buffer]);
  };
}
