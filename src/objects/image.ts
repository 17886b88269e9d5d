import type { ImageDescription } from '../backends/backend';
import { boxFootprint, type Footprint } from '../backends/formats/footprint';
import { pixelSize } from '../backends/formats/pixel';
import type { Size3 } from '../common/size3';
import { CL } from '../spec/constants';
import { type ImageType, imageTypes } from '../spec/image-types';
import { KERNEL_ACCESS } from '../spec/memory-flags';
import { backendFlags, keptHost, MemObject, type MemorySettings } from './memory';

export type ImageLayout = Omit<ImageDescription, 'parent'>;

export interface Pitches {
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export class ImageObject extends MemObject {
  readonly noun: string;
  readonly shape: ImageType;
  readonly pixelSize: number;
  /** In the coordinates of origins and regions. */
  readonly extent: Size3;

  /** @param data Exactly the image's bytes, if `flags` ask for any. */
  constructor(
    settings: Omit<MemorySettings, 'size'>,
    readonly layout: ImageLayout,
    data: Uint8Array | null,
  ) {
    const { context, flags, parent } = settings;
    const backend = context.backend.createImage(
      parent ? flags & KERNEL_ACCESS : backendFlags(flags),
      { ...layout, parent: parent?.backend ?? null },
      data,
    );
    const shape = imageTypes.get(layout.type)!;
    const [x, y = 1, z = 1] = shape.axes.map(([extent]) => layout[extent]);
    const region: Size3 = [x!, y, z];
    const { rowPitch, slicePitch } = layout;
    const sized = { ...settings, size: byteSizeOf(layout), host: keptHost(flags, data) };
    super(layout.type, backend, sized, { region, rowPitch, slicePitch });
    this.shape = shape;
    this.noun = shape.name;
    this.pixelSize = pixelSize(layout.format);
    this.extent = region;
  }

  /** The rows in one slice of a region. */
  rowsIn(region: Size3): number {
    return this.type === CL.MEM_OBJECT_IMAGE1D_ARRAY ? 1 : region[1];
  }

  /** The bytes of a region, in memory that holds this image's pixels with the given pitches. */
  footprint([x, y, z]: Size3, region: Size3, { rowPitch, slicePitch }: Pitches = this.layout): Footprint {
    const width = region[0] * this.pixelSize;
    return this.type === CL.MEM_OBJECT_IMAGE1D_ARRAY
      ? boxFootprint([x * this.pixelSize, 0, y], [width, 1, region[1]], rowPitch, slicePitch)
      : boxFootprint([x * this.pixelSize, y, z], [width, region[1], region[2]], rowPitch, slicePitch);
  }
}

/** With the padding after the last row, as the specification counts it. */
export function byteSizeOf(layout: ImageLayout): number {
  return layout.slicePitch * layout.depth * layout.arraySize;
}
