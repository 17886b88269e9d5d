/** What the checks of an image access need to know of its image and its sampler. */
import { CL } from '../spec/constants';

/** The CLK_* bits. A function without a sampler has none of them. */
export const Sampler = {
  normalised: 1,
  addressing: 0xe,
  repeat: 6,
  mirroredRepeat: 8,
  linear: 0x20,
} as const;

export type Extent = 'width' | 'height' | 'depth' | 'arraySize';

const extentsByType: Readonly<Record<number, readonly Extent[]>> = {
  [CL.MEM_OBJECT_IMAGE1D_ARRAY]: ['width', 'arraySize'],
  [CL.MEM_OBJECT_IMAGE2D]: ['width', 'height'],
  [CL.MEM_OBJECT_IMAGE2D_ARRAY]: ['width', 'height', 'arraySize'],
  [CL.MEM_OBJECT_IMAGE3D]: ['width', 'height', 'depth'],
};

/** What each coordinate counts. */
export const extentsOf = (imageType: number): readonly Extent[] => extentsByType[imageType] ?? ['width'];

/** A read clamps the layer, whatever the sampler. */
export const isClamped = (extent: Extent, functionName: string): boolean =>
  extent === 'arraySize' && functionName.startsWith('read');
