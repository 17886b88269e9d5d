import { CLError } from '../../common/error';
import { type Size3, volumeOf } from '../../common/size3';
import type { BackendMemory } from '../backend';
import type { Command, Launch, RectSide, RectTransfer } from '../command';
import { asRectCommand, type RectFill } from '../shared/images';
import { type GpuRows, runAt } from './blitter';
import { type Deliver, whenWhole } from './downloads';
import type { GpuEvent } from './event';
import type { Gpu } from './gpu';
import type { GpuMemory } from './memory';
import type { CommandEncoder, Span } from './operations';
import { copyRows, endOf, isTight, rowsOf, tightRows } from './rect';

export function isRead({ kind }: Command): boolean {
  return kind === 'readBuffer' || kind === 'readRect' || kind === 'readImage';
}

/** Turns one command other than a launch into operations. */
export class MemoryCommand implements CommandEncoder {
  private collect: (() => void) | null = null;
  private awaitedHost: Uint8Array | null = null;

  /** @param event Not null for a read. */
  constructor(
    private readonly gpu: Gpu,
    private readonly command: Exclude<Command, Launch>,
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

  private lower(command: Exclude<Command, Launch> | RectFill): void {
    const { uploads, downloads, blitter } = this.gpu;
    switch (command.kind) {
      case 'readBuffer':
        this.read(spanOf(command.buffer, command.offset, command.host.length), command.host);
        break;
      case 'writeBuffer': {
        const { buffer, offset } = command.buffer as GpuMemory;
        downloads.awaitReadsInto(command.host);
        uploads.write(buffer, offset + command.offset, command.host);
        break;
      }
      case 'readRect':
        this.readRect(command);
        break;
      case 'writeRect': {
        const { buffer, bufferSide, host, hostSide, region } = command;
        downloads.awaitReadsInto(host);
        uploads.writeRect(rowsIn(buffer, bufferSide), host, rowsOf(hostSide, 0), region);
        break;
      }
      case 'copyBuffer': {
        const region: Size3 = [command.size, 1, 1];
        blitter.copy(
          runIn(command.src, command.srcOffset, region),
          runIn(command.dst, command.dstOffset, region),
          region,
        );
        break;
      }
      case 'copyRect':
        blitter.copy(
          rowsIn(command.src, command.srcSide),
          rowsIn(command.dst, command.dstSide),
          command.region,
        );
        break;
      case 'fillBuffer': {
        const region: Size3 = [command.size, 1, 1];
        blitter.fill(runIn(command.buffer, command.offset, region), region, command.pattern);
        break;
      }
      case 'fillRect':
        blitter.fill(rowsIn(command.buffer, command.side), command.region, command.pattern);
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
    const from = rowsIn(buffer, bufferSide);
    const to = rowsOf(hostSide, 0);
    const size = volumeOf(region);
    const readPacked = (source: Span): void => {
      if (isTight(to, region)) {
        this.read(source, host.subarray(to.offset, endOf(to, region)));
      } else {
        const scatter = (bytes: Uint8Array) => copyRows(bytes, tightRows(0, region), host, to, region);
        this.readLater(source, host, whenWhole(size, scatter));
      }
    };
    if (isTight(from, region)) {
      readPacked({ buffer: from.buffer, offset: from.offset, size });
      return;
    }
    this.gpu.allocator.withScratch(size, (scratch) => {
      this.gpu.blitter.copy(from, runAt(scratch.buffer, 0, region), region);
      readPacked({ ...scratch, size });
    });
  }

  private readLater(source: Span, host: Uint8Array, deliver: Deliver): void {
    const event = this.event!;
    const { length } = host;
    event.fallible = true;
    this.awaitedHost = host;
    this.gpu.downloads.readLater(source, (chunk, at) => {
      if (event.hasFailed) return;
      if (host.length >= length) deliver(chunk, at);
      else
        event.fail(
          new CLError(
            'CL_INVALID_VALUE',
            'the host memory of a read was detached or shrunk before it finished',
          ),
        );
    });
  }
}

function spanOf(memory: BackendMemory, offset: number, size: number): Span {
  const whole = memory as GpuMemory;
  return { buffer: whole.buffer, offset: whole.offset + offset, size };
}

function runIn(memory: BackendMemory, offset: number, region: Size3): GpuRows {
  const whole = memory as GpuMemory;
  return runAt(whole.buffer, whole.offset + offset, region);
}

function rowsIn(memory: BackendMemory, side: RectSide): GpuRows {
  const { buffer, offset } = memory as GpuMemory;
  return { buffer, ...rowsOf(side, offset) };
}
