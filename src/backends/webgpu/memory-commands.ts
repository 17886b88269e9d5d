import { CLError } from '../../common/error';
import { type Size3, volumeOf } from '../../common/size3';
import type { BackendMemory } from '../backend';
import type { Command, Launch, RectSide, RectTransfer, Replay } from '../command';
import { endOf, isTight, linearFootprint, rectFootprint, tightFootprint } from '../formats/footprint';
import { unpackRows } from '../formats/rows';
import { asRectCommand, type RectFill } from '../translating/images';
import { type Deliver, whenWhole } from './downloads';
import type { GpuEvent } from './event';
import type { Gpu } from './gpu';
import { type GpuFootprint, inBuffer } from './gpu-footprint';
import type { GpuMemory } from './memory';
import type { CommandEncoder, Span } from './operations';

export function isRead({ kind }: Command): boolean {
  return kind === 'readBuffer' || kind === 'readRect' || kind === 'readImage';
}

/** Turns one command other than a launch or a replay into operations. */
export class MemoryCommand implements CommandEncoder {
  /** Finishes a blocking read. */
  private collect: (() => void) | null = null;
  /** What a read will fill after the call has returned. */
  private awaitedHost: Uint8Array | null = null;

  /** @param event Not null for a read. */
  constructor(
    private readonly gpu: Gpu,
    private readonly command: Exclude<Command, Launch | Replay>,
    private readonly event: GpuEvent | null,
    private readonly blocking: boolean,
  ) {}

  encode(): void {
    this.lower(this.command);
  }

  conclude(serial: number): void {
    if (this.awaitedHost) this.gpu.downloads.claim(this.awaitedHost, serial);
    if (!this.collect) return;
    this.gpu.timeline.complete(serial);
    this.collect();
  }

  private lower(command: Exclude<Command, Launch | Replay> | RectFill): void {
    const { uploads, downloads, blitter } = this.gpu;
    switch (command.kind) {
      case 'readBuffer':
        this.read(spanOf(command.buffer, command.offset, command.host.length), command.host);
        break;
      case 'writeBuffer': {
        const { buffer, offset } = command.buffer as GpuMemory;
        downloads.awaitReadsInto(command.host);
        uploads.write(buffer, offset + command.offset, command.host, this.blocking);
        break;
      }
      case 'readRect':
        this.readRect(command);
        break;
      case 'writeRect': {
        const { buffer, bufferSide, host, hostSide, region } = command;
        downloads.awaitReadsInto(host);
        uploads.writeRect(
          boxIn(buffer, bufferSide, region),
          host,
          rectFootprint(hostSide, region),
          this.blocking,
        );
        break;
      }
      case 'copyBuffer': {
        const { src, srcOffset, dst, dstOffset, size } = command;
        blitter.copy(runIn(src, srcOffset, size), runIn(dst, dstOffset, size));
        break;
      }
      case 'copyRect': {
        const { src, srcSide, dst, dstSide, region } = command;
        blitter.copy(boxIn(src, srcSide, region), boxIn(dst, dstSide, region));
        break;
      }
      case 'fillBuffer':
        blitter.fill(runIn(command.buffer, command.offset, command.size), command.pattern);
        break;
      case 'fillRect':
        blitter.fill(boxIn(command.buffer, command.side, command.region), command.pattern);
        break;
      case 'readImage':
      case 'writeImage':
      case 'copyImage':
      case 'copyImageToBuffer':
      case 'copyBufferToImage':
      case 'fillImage':
        this.lower(asRectCommand(command, (image) => (image as GpuMemory).image!));
        break;
      case 'marker':
      case 'barrier':
      case 'migrate':
        break;
      default:
        throw new CLError('CL_INVALID_OPERATION', 'the device has no shared virtual memory');
    }
  }

  private read(source: Span, host: Uint8Array): void {
    if (this.blocking) this.collect = this.gpu.downloads.readNow(source, host);
    else this.readLater(source, host, (chunk, at) => host.set(chunk, at));
  }

  private readRect({ buffer, bufferSide, host, hostSide, region }: RectTransfer): void {
    const from = boxIn(buffer, bufferSide, region);
    const to = rectFootprint(hostSide, region);
    const packed = tightFootprint(region);
    const size = volumeOf(region);
    const readPacked = (source: Span): void => {
      if (isTight(to)) {
        this.read(source, host.subarray(to.offset, endOf(to)));
      } else {
        const scatter = (bytes: Uint8Array) => unpackRows(bytes, host, to);
        this.readLater(source, host, whenWhole(size, scatter));
      }
    };
    if (isTight(from)) {
      readPacked({ buffer: from.buffer, offset: from.offset, size });
      return;
    }
    this.gpu.allocator.scratch.lend(size, (scratch) => {
      this.gpu.blitter.copy(from, inBuffer(scratch.buffer, 0, packed));
      readPacked({ ...scratch, size });
    });
  }

  private readLater(source: Span, host: Uint8Array, deliver: Deliver): void {
    const event = this.event!;
    event.expectDelivery(host);
    this.awaitedHost = host;
    this.gpu.downloads.readLater(source, (chunk, at) => {
      if (event.canDeliver()) deliver(chunk, at);
      if (at + chunk.length === source.size) event.markDelivered();
    });
  }
}

function spanOf(memory: BackendMemory, offset: number, size: number): Span {
  const whole = memory as GpuMemory;
  return { buffer: whole.buffer, offset: whole.offset + offset, size };
}

function runIn(memory: BackendMemory, start: number, size: number): GpuFootprint {
  const { buffer, offset } = memory as GpuMemory;
  return inBuffer(buffer, offset, linearFootprint(start, size));
}

function boxIn(memory: BackendMemory, side: RectSide, region: Size3): GpuFootprint {
  const { buffer, offset } = memory as GpuMemory;
  return inBuffer(buffer, offset, rectFootprint(side, region));
}
