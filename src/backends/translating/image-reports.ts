/** The words for an image access that OpenCL C leaves undefined because of its coordinates. */
import { type Extent, extentsOf, Sampler } from '../../compiler/image-axes';
import type { ImageAccess } from '../../compiler/ir/ir';
import type { ImageDescription } from '../backend';
import type { Finding } from './fault-reports';

/** @param imageName As `nameRegion` gives it. */
export function outsideImage(
  { name, hasIntegerCoordinates }: ImageAccess,
  imageName: string,
  image: ImageDescription,
  [sampler, ...given]: readonly number[],
): Finding {
  const extents = extentsOf(image.type);
  const coordinates = given.slice(0, extents.length).map((each) => Number(each.toPrecision(10)));
  const place = extents.length > 1 ? `(${coordinates.join(', ')})` : coordinates[0];
  const scale = sampler! & Sampler.normalised && !hasIntegerCoordinates ? 'normalised ' : '';
  const cause = sampler && coordinates.every(Number.isFinite) ? '; the sampler has CLK_ADDRESS_NONE' : '';
  return {
    title: `out-of-bounds image ${name.startsWith('write') ? 'write' : 'read'}`,
    detail: `${name} on ${imageName} at ${scale}${place}, which has ${sizeOf(image, extents)}${cause}`,
  };
}

function sizeOf(image: ImageDescription, extents: readonly Extent[]): string {
  const pixels = extents.filter((extent) => extent !== 'arraySize').map((extent) => image[extent]);
  return `${pixels.join(' x ')} pixels${extents.includes('arraySize') ? ` in each of ${image.arraySize} layers` : ''}`;
}
