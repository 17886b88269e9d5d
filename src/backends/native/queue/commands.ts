/** The driver call for each command that touches no memory of JavaScript's after it returns. */
import { CL } from '../../../spec/constants';
import type { Command, ImageBufferCopy, ImageCopy, ImageFill, SvmPointer } from '../../command';
import { check, words } from '../driver/calls';
import type { Api, EventArguments, Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import { handleOf } from '../memory/memory';
import { svmAddress } from '../memory/svm';
import type { NativeKernel } from '../programs/kernel';

const from = new Scratch(24);
const to = new Scratch(24);
const extent = new Scratch(24);
const pattern = new Scratch(128);

export function enqueueOnDevice(api: Api, queue: Pointer, command: Command, events: EventArguments): void {
  if (command.kind === 'launch') (command.kernel as NativeKernel).launch(queue, command, events);
  else check(enqueue(api, queue, command, events), `${command.kind} command`);
}

function enqueue(api: Api, queue: Pointer, command: Command, events: EventArguments): number {
  switch (command.kind) {
    case 'marker':
      return api.clEnqueueMarkerWithWaitList(queue, ...events);
    case 'barrier':
      return api.clEnqueueBarrierWithWaitList(queue, ...events);
    case 'migrate': {
      const handles = words(command.memories.map(handleOf));
      return api.clEnqueueMigrateMemObjects(queue, handles.length, handles, command.flags, ...events);
    }
    case 'copyBuffer': {
      const { src, dst, srcOffset, dstOffset, size } = command;
      return api.clEnqueueCopyBuffer(
        queue,
        handleOf(src),
        handleOf(dst),
        srcOffset,
        dstOffset,
        size,
        ...events,
      );
    }
    case 'copyRect': {
      const { src, dst, srcSide, dstSide, region } = command;
      const box = [
        from.holdSizes(srcSide.origin),
        to.holdSizes(dstSide.origin),
        extent.holdSizes(region),
      ] as const;
      const pitches = [srcSide.rowPitch, srcSide.slicePitch, dstSide.rowPitch, dstSide.slicePitch] as const;
      return api.clEnqueueCopyBufferRect(queue, handleOf(src), handleOf(dst), ...box, ...pitches, ...events);
    }
    case 'fillBuffer': {
      const bytes = [pattern.holdBytes(command.pattern), command.pattern.length] as const;
      return api.clEnqueueFillBuffer(
        queue,
        handleOf(command.buffer),
        ...bytes,
        command.offset,
        command.size,
        ...events,
      );
    }
    case 'copyImage':
    case 'copyImageToBuffer':
    case 'copyBufferToImage':
    case 'fillImage':
      return enqueueOnImage(api, queue, command, events);
    default:
      return enqueueOnSvm(api, queue, command, events);
  }
}

type ImageCommand = ImageCopy | ImageBufferCopy | ImageFill;

function enqueueOnImage(api: Api, queue: Pointer, command: ImageCommand, events: EventArguments): number {
  const region = extent.holdSizes(command.region);
  if (command.kind === 'copyImage') {
    const origins = [from.holdSizes(command.srcOrigin), to.holdSizes(command.dstOrigin)] as const;
    return api.clEnqueueCopyImage(
      queue,
      handleOf(command.src),
      handleOf(command.dst),
      ...origins,
      region,
      ...events,
    );
  }
  const image = handleOf(command.image);
  const origin = from.holdSizes(command.origin);
  if (command.kind === 'fillImage')
    return api.clEnqueueFillImage(queue, image, pattern.holdBytes(command.color), origin, region, ...events);
  const buffer = handleOf(command.buffer);
  return command.kind === 'copyImageToBuffer'
    ? api.clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, command.offset, ...events)
    : api.clEnqueueCopyBufferToImage(queue, buffer, image, command.offset, origin, region, ...events);
}

function enqueueOnSvm(api: Api, queue: Pointer, command: Command, events: EventArguments): number {
  switch (command.kind) {
    case 'copySvm': {
      const [dst, src] = [svmAddress(command.dst as SvmPointer), svmAddress(command.src as SvmPointer)];
      return api.clEnqueueSVMMemcpy(queue, CL.NON_BLOCKING, dst, src, command.size, ...events);
    }
    case 'fillSvm': {
      const bytes = [pattern.holdBytes(command.pattern), command.pattern.length] as const;
      return api.clEnqueueSVMMemFill(queue, svmAddress(command.pointer), ...bytes, command.size, ...events);
    }
    case 'mapSvm': {
      const { flags, pointer, size } = command;
      return api.clEnqueueSVMMap(queue, CL.NON_BLOCKING, flags, svmAddress(pointer), size, ...events);
    }
    case 'unmapSvm':
      return api.clEnqueueSVMUnmap(queue, svmAddress(command.pointer), ...events);
    case 'migrateSvm': {
      const addresses = words(command.ranges.map(({ pointer }) => svmAddress(pointer)));
      const sizes = words(command.ranges.map(({ size }) => size));
      return api.clEnqueueSVMMigrateMem(queue, addresses.length, addresses, sizes, command.flags, ...events);
    }
    default:
      throw new Error(`A ${command.kind} command needs host memory.`);
  }
}
