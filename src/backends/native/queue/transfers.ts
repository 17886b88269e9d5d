/** The commands that read or write a host array, in one form that serves the array itself and a packed copy of it. */

import type { Size3 } from '../../../common/size3';
import { copyMemory } from '../../../host/copy-memory';
import { CL } from '../../../spec/constants';
import type { BufferTransfer, Command, ImageTransfer, RectTransfer, SvmPointer } from '../../command';
import { type Footprint, linearFootprint, rectFootprint } from '../../formats/footprint';
import { check } from '../driver/calls';
import type { Api, EventArguments, Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import { HostRegion } from '../memory/host-region';
import type { NativeImage } from '../memory/image';
import { handleOf } from '../memory/memory';
import { svmAddress } from '../memory/svm';
import type { FollowUps } from './follow-ups';

export interface Transfer {
  readonly region: HostRegion;
  readonly isRead: boolean;
  /** Whether the driver must not see the pitches of the user's array, even in a blocking call. */
  readonly needsPacking?: boolean;
  /** @param layout The region's rows if `memory` is the user's array, or null if it holds them packed. */
  enqueue(
    memory: Pointer | Uint8Array,
    layout: Footprint | null,
    blocking: boolean,
    events: EventArguments,
  ): void;
}

const ZERO: Size3 = [0, 0, 0];
const deviceOrigin = new Scratch(24);
const hostOrigin = new Scratch(24);
const extent = new Scratch(24);

/** Null for a command that stays on the device. */
export function transferOf(
  command: Command,
  api: Api,
  queue: Pointer,
  followUps: FollowUps,
): Transfer | null {
  switch (command.kind) {
    case 'readBuffer':
    case 'writeBuffer':
      return bufferTransfer(command, api, queue);
    case 'readRect':
    case 'writeRect':
      return rectTransfer(command, api, queue);
    case 'readImage':
    case 'writeImage':
      return imageTransfer(command, api, queue);
    case 'copySvm':
      return svmTransfer(command, api, queue, followUps);
    default:
      return null;
  }
}

function bufferTransfer({ kind, buffer, offset, host }: BufferTransfer, api: Api, queue: Pointer): Transfer {
  const isRead = kind === 'readBuffer';
  const name = isRead ? 'clEnqueueReadBuffer' : 'clEnqueueWriteBuffer';
  const size = host.length;
  return {
    region: new HostRegion(host, linearFootprint(0, size)),
    isRead,
    enqueue(memory, _layout, blocking, events) {
      check(api[name](queue, handleOf(buffer), Number(blocking), offset, size, memory, ...events), name);
    },
  };
}

function rectTransfer(command: RectTransfer, api: Api, queue: Pointer): Transfer {
  const { buffer, bufferSide, host, hostSide, region } = command;
  const isRead = command.kind === 'readRect';
  const name = isRead ? 'clEnqueueReadBufferRect' : 'clEnqueueWriteBufferRect';
  return {
    region: new HostRegion(host, rectFootprint(hostSide, region)),
    isRead,
    enqueue(memory, layout, blocking, events) {
      const status = api[name](
        queue,
        handleOf(buffer),
        Number(blocking),
        deviceOrigin.holdSizes(bufferSide.origin),
        hostOrigin.holdSizes(layout ? hostSide.origin : ZERO),
        extent.holdSizes(region),
        bufferSide.rowPitch,
        bufferSide.slicePitch,
        layout?.rowPitch ?? 0,
        layout?.slicePitch ?? 0,
        memory,
        ...events,
      );
      check(status, name);
    },
  };
}

function imageTransfer(command: ImageTransfer, api: Api, queue: Pointer): Transfer {
  const { origin, region, host, slicePitch } = command;
  const { handle, type, pixelSize } = command.image as NativeImage;
  const isRead = command.kind === 'readImage';
  const name = isRead ? 'clEnqueueReadImage' : 'clEnqueueWriteImage';
  // Drivers disagree on which pitch separates the layers of a 1D array, so both get the same value.
  const isRowArray = type === CL.MEM_OBJECT_IMAGE1D_ARRAY;
  const rowPitch = isRowArray ? slicePitch : command.rowPitch;
  const hasSlices = isRowArray || type === CL.MEM_OBJECT_IMAGE2D_ARRAY || type === CL.MEM_OBJECT_IMAGE3D;
  return {
    region: new HostRegion(host, {
      offset: 0,
      region: [region[0] * pixelSize, region[1], region[2]],
      rowPitch,
      slicePitch,
    }),
    isRead,
    // NVIDIA's driver refuses pitches that are not whole pixels and rows.
    needsPacking: rowPitch % pixelSize !== 0 || slicePitch % rowPitch !== 0,
    enqueue(memory, layout, blocking, events) {
      const box = [deviceOrigin.holdSizes(origin), extent.holdSizes(region)] as const;
      const pitches = [layout ? rowPitch : 0, layout && hasSlices ? slicePitch : 0] as const;
      check(api[name](queue, handle, Number(blocking), ...box, ...pitches, memory, ...events), name);
    },
  };
}

function svmTransfer(
  { src, dst, size }: Extract<Command, { kind: 'copySvm' }>,
  api: Api,
  queue: Pointer,
  followUps: FollowUps,
) {
  if (isShared(src) && isShared(dst)) return null;
  const isRead = !isShared(dst);
  const other = isRead ? src : dst;
  if (!isShared(other)) {
    followUps.settleReadsInto(other);
    return hostCopy(other, dst as Uint8Array, size, api, queue);
  }
  const transfer: Transfer = {
    region: new HostRegion((isRead ? dst : src) as Uint8Array, linearFootprint(0, size)),
    isRead,
    enqueue(memory, _layout, blocking, events) {
      const [to, from] = isRead ? [memory, svmAddress(other)] : [svmAddress(other), memory];
      check(api.clEnqueueSVMMemcpy(queue, Number(blocking), to, from, size, ...events), 'clEnqueueSVMMemcpy');
    },
  };
  return transfer;
}

/** Between two host arrays: a read whose bytes are already there when its marker ends. */
function hostCopy(src: Uint8Array, dst: Uint8Array, size: number, api: Api, queue: Pointer): Transfer {
  return {
    region: new HostRegion(dst, linearFootprint(0, size)),
    isRead: true,
    enqueue(memory, _layout, blocking, events) {
      copyMemory(memory, src, Math.min(size, src.length));
      check(api.clEnqueueMarkerWithWaitList(queue, ...events), 'clEnqueueMarkerWithWaitList');
      if (blocking) check(api.clFinish(queue), 'clFinish');
    },
  };
}

function isShared(side: SvmPointer | Uint8Array): side is SvmPointer {
  return !ArrayBuffer.isView(side);
}
