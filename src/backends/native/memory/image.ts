import type { Size3 } from '../../../common/size3';
import { CL } from '../../../spec/constants';
import type { ImageDescription, ImageFormat } from '../../backend';
import { pixelSize } from '../../formats/pixel';
import { packedRows } from '../../formats/rows';
import { imageByteSize } from '../../translating/images';
import { create, words } from '../driver/calls';
import type { DriverContext } from '../driver/driver-context';
import { NULL, type Pointer } from '../driver/functions';
import { NativeMemory, type Uploader } from './memory';

export class NativeImage extends NativeMemory {
  readonly type: number;
  readonly format: ImageFormat;
  readonly pixelSize: number;
  /** Of the memory that it shares, if it has a parent. */
  readonly rowPitch: number;

  constructor(context: DriverContext, handle: Pointer, description: ImageDescription) {
    const { type, format, parent, rowPitch } = description;
    super(
      context,
      handle,
      imageByteSize(description),
      parent && { parent: parent as NativeMemory, offset: 0 },
    );
    this.type = type;
    this.format = format;
    this.pixelSize = pixelSize(format);
    this.rowPitch = rowPitch;
  }
}

export function createImage(
  context: DriverContext,
  flags: number,
  description: ImageDescription,
  data: Uint8Array | null,
  uploader: Uploader | null,
): NativeImage {
  const { type, format, width, height, depth, arraySize } = description;
  const parent = description.parent as NativeMemory | null;
  const rowPitch = parent && type === CL.MEM_OBJECT_IMAGE2D ? description.rowPitch : 0;
  const cFormat = Uint32Array.of(format.channelOrder, format.channelType);
  const cDescription = words([type, width, height, depth, arraySize, rowPitch, 0, 0, parent?.handle ?? NULL]);
  const ownFlags = parent ? flags & ~CL.MEM_ALLOC_HOST_PTR : flags;
  const { api } = context;
  const make = (allFlags: number, host: Uint8Array | Pointer) =>
    create('clCreateImage', (status) =>
      api.clCreateImage(context.handle, allFlags, cFormat, cDescription, host, status),
    );
  if (!data) return new NativeImage(context, make(ownFlags, NULL), description);
  const pixels = withoutPadding(description, data);
  const extent =
    type === CL.MEM_OBJECT_IMAGE1D_ARRAY ? [width, arraySize, 1] : [width, height, depth * arraySize];
  const uploaded = uploader?.filled(
    () => make(ownFlags, NULL),
    (queue, image) =>
      api.clEnqueueWriteImage(
        queue,
        image,
        CL.TRUE,
        words([0, 0, 0]),
        words(extent),
        0,
        0,
        pixels,
        0,
        NULL,
        NULL,
      ),
  );
  return new NativeImage(context, uploaded ?? make(ownFlags | CL.MEM_COPY_HOST_PTR, pixels), description);
}

/** Given pitches, a driver may read the padding after the last row too, which the host array need not have. */
function withoutPadding(description: ImageDescription, data: Uint8Array): Uint8Array {
  const { format, width, height, depth, arraySize, rowPitch, slicePitch } = description;
  const extent: Size3 = [width * pixelSize(format), height, depth * arraySize];
  return packedRows(data, { offset: 0, region: extent, rowPitch, slicePitch });
}
