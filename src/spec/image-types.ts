import { CL } from './constants';

export type ImageExtent = 'width' | 'height' | 'depth' | 'arraySize';

export interface ImageType {
  readonly name: string;
  /** What each coordinate of an origin or region counts, with the device query that limits it. */
  readonly axes: readonly (readonly [
    extent: ImageExtent,
    limit: `DEVICE_IMAGE${
      | `2D_MAX_${'WIDTH' | 'HEIGHT'}`
      | `3D_MAX_${'WIDTH' | 'HEIGHT' | 'DEPTH'}`
      | `_MAX_${'BUFFER' | 'ARRAY'}_SIZE`}`,
  ])[];
  /** Whether it has slices or layers, and so a slice pitch. */
  readonly sliced: boolean;
}

const width = ['width', 'DEVICE_IMAGE2D_MAX_WIDTH'] as const;
const height = ['height', 'DEVICE_IMAGE2D_MAX_HEIGHT'] as const;
const layers = ['arraySize', 'DEVICE_IMAGE_MAX_ARRAY_SIZE'] as const;

export const imageTypes: ReadonlyMap<number, ImageType> = new Map<number, ImageType>([
  [CL.MEM_OBJECT_IMAGE1D, { name: '1D image', axes: [width], sliced: false }],
  [
    CL.MEM_OBJECT_IMAGE1D_BUFFER,
    { name: '1D image buffer', axes: [['width', 'DEVICE_IMAGE_MAX_BUFFER_SIZE']], sliced: false },
  ],
  [CL.MEM_OBJECT_IMAGE1D_ARRAY, { name: '1D image array', axes: [width, layers], sliced: true }],
  [CL.MEM_OBJECT_IMAGE2D, { name: '2D image', axes: [width, height], sliced: false }],
  [CL.MEM_OBJECT_IMAGE2D_ARRAY, { name: '2D image array', axes: [width, height, layers], sliced: true }],
  [
    CL.MEM_OBJECT_IMAGE3D,
    {
      name: '3D image',
      axes: [
        ['width', 'DEVICE_IMAGE3D_MAX_WIDTH'],
        ['height', 'DEVICE_IMAGE3D_MAX_HEIGHT'],
        ['depth', 'DEVICE_IMAGE3D_MAX_DEPTH'],
      ],
      sliced: true,
    },
  ],
]);

/** The channel order through which a 2D image of another order may be viewed. */
export const viewOrders: ReadonlyMap<number, number> = new Map<number, number>([
  [CL.BGRA, CL.sBGRA],
  [CL.sBGRA, CL.BGRA],
  [CL.RGBA, CL.sRGBA],
  [CL.sRGBA, CL.RGBA],
  [CL.RGB, CL.sRGB],
  [CL.sRGB, CL.RGB],
  [CL.RGBx, CL.sRGBx],
  [CL.sRGBx, CL.RGBx],
  [CL.R, CL.DEPTH],
]);
