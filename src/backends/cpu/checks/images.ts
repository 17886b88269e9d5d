/** The rules that OpenCL C sets for the format, the sampler and the coordinates of an image access. */
import type { CLError } from '../../../common/error';
import type { NoticeSite, NoticeValues } from '../../../compiler/back/wasm/interface';
import type { NoticeSubject } from '../../../compiler/ir/ir';
import { CL } from '../../../spec/constants';
import { channelTypes, channelTypesFor } from '../../../spec/image-formats';
import type { ImageDescription } from '../../backend';
import type { BoundLaunch } from '../inputs';
import type { Origin, Reports } from './reports';

type ImageAccess = NoticeSubject & { kind: 'imageAccess' };

/** The CLK_* bits. A function without a sampler has none of them. */
const Sampler = { normalised: 1, addressing: 0xe, repeat: 6, mirroredRepeat: 8, linear: 0x20 } as const;

type Extent = 'width' | 'height' | 'depth' | 'arraySize';

/** What each coordinate counts, by the type of the image. The others have only a width. */
const extentsByType: Readonly<Record<number, readonly Extent[]>> = {
  [CL.MEM_OBJECT_IMAGE1D_ARRAY]: ['width', 'arraySize'],
  [CL.MEM_OBJECT_IMAGE2D]: ['width', 'height'],
  [CL.MEM_OBJECT_IMAGE2D_ARRAY]: ['width', 'height', 'arraySize'],
  [CL.MEM_OBJECT_IMAGE3D]: ['width', 'height', 'depth'],
};

export class ImageChecks {
  constructor(
    private readonly bound: BoundLaunch,
    private readonly reports: Reports,
  ) {}

  /** For a function that does not fit the format. */
  misfit(site: NoticeSite, origin: Origin): CLError {
    const { name } = site.subject as ImageAccess;
    const { channelType } = this.imageOf(site).format;
    const fitting = ['f', 'i', 'ui']
      .map((suffix) => name.replace(/image.*/, `image${suffix}`))
      .find((each) => channelTypesFor(each).includes(channelType));
    const detail = `${this.callOf(site)}, whose channel type ${channelTypes.get(channelType)!.name} needs ${fitting}`;
    return this.reports.report('image format mismatch', origin, detail);
  }

  check(site: NoticeSite, origin: Origin, [, sampler, ...given]: NoticeValues): void {
    const access = site.subject as ImageAccess;
    const image = this.imageOf(site);
    if (access.name === 'read_imageh' && image.format.channelType === CL.FLOAT)
      throw this.misfit(site, origin);
    const rule = brokenSamplerRule(access, sampler);
    if (rule) throw this.reports.report('sampler mismatch', origin, `${this.callOf(site)}: ${rule}`);

    const extents = extentsByType[image.type] ?? ['width'];
    const writes = access.name.startsWith('write');
    // A read clamps the layer, whatever the sampler.
    const isDefined = (extent: Extent, axis: number): boolean =>
      (extent === 'arraySize' && !writes) || isAddressable(given[axis]!, image[extent], sampler);
    if (extents.every(isDefined)) return;

    const coordinates = given.slice(0, extents.length).map((each) => Number(each.toPrecision(10)));
    const place = extents.length > 1 ? `(${coordinates.join(', ')})` : coordinates[0];
    const scale = sampler & Sampler.normalised ? 'normalised ' : '';
    const detail = `${this.callOf(site)} at ${scale}${place}, which has ${sizeOf(image, extents)}`;
    const cause = sampler && coordinates.every(Number.isFinite) ? '; the sampler has CLK_ADDRESS_NONE' : '';
    throw this.reports.report(`out-of-bounds image ${writes ? 'write' : 'read'}`, origin, detail + cause);
  }

  private imageOf({ slots }: NoticeSite): ImageDescription {
    return this.bound.memories[slots[0]!]!.stored!.image!;
  }

  private callOf({ subject, slots }: NoticeSite): string {
    return `${(subject as ImageAccess).name} on ${this.reports.nameOf(slots[0]!)}`;
  }
}

function brokenSamplerRule({ name, hasIntegerCoordinates }: ImageAccess, sampler: number): string | null {
  const addressing = sampler & Sampler.addressing;
  const isNormalised = (sampler & Sampler.normalised) !== 0;
  if (sampler & Sampler.linear) {
    if (name.endsWith('i')) return 'an integer format cannot be read with CLK_FILTER_LINEAR';
    if (hasIntegerCoordinates) return 'integer coordinates cannot be used with CLK_FILTER_LINEAR';
  }
  if (addressing === Sampler.repeat || addressing === Sampler.mirroredRepeat) {
    const mode = addressing === Sampler.repeat ? 'CLK_ADDRESS_REPEAT' : 'CLK_ADDRESS_MIRRORED_REPEAT';
    if (hasIntegerCoordinates) return `integer coordinates cannot be used with ${mode}`;
    if (!isNormalised) return `${mode} needs CLK_NORMALIZED_COORDS_TRUE`;
  }
  return hasIntegerCoordinates && isNormalised
    ? 'integer coordinates cannot be used with CLK_NORMALIZED_COORDS_TRUE'
    : null;
}

/** Every addressing mode but CLK_ADDRESS_NONE gives a meaning to all finite coordinates. */
function isAddressable(coordinate: number, size: number, sampler: number): boolean {
  if (sampler & Sampler.addressing) return Number.isFinite(coordinate);
  const texels = sampler & Sampler.normalised ? Math.fround(coordinate * size) : coordinate;
  // A linear filter treats both edges alike.
  return texels >= 0 && (sampler & Sampler.linear ? texels <= size : texels < size);
}

function sizeOf(image: ImageDescription, extents: readonly Extent[]): string {
  const pixels = extents.filter((extent) => extent !== 'arraySize').map((extent) => image[extent]);
  return `${pixels.join(' x ')} pixels${extents.includes('arraySize') ? ` in each of ${image.arraySize} layers` : ''}`;
}
