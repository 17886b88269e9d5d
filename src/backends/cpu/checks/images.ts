/** The rules that OpenCL C sets for the format, the sampler and the coordinates of an image access. */
import type { CLError } from '../../../common/error';
import type { NoticeSite, NoticeValues } from '../../../compiler/back/wasm/interface';
import { extentsOf, isClamped, Sampler } from '../../../compiler/image-axes';
import type { ImageAccess } from '../../../compiler/ir/ir';
import { CL } from '../../../spec/constants';
import { channelTypes, channelTypesFor } from '../../../spec/image-formats';
import type { ImageDescription } from '../../backend';
import { outsideImage } from '../../translating/image-reports';
import type { BoundLaunch } from '../inputs';
import type { Origin, Reports } from './reports';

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

  checkSampling(site: NoticeSite, origin: Origin, [, sampler]: NoticeValues): void {
    const access = site.subject as ImageAccess;
    if (access.name === 'read_imageh' && this.imageOf(site).format.channelType === CL.FLOAT)
      throw this.misfit(site, origin);
    const rule = brokenSamplerRule(access, sampler);
    if (rule) throw this.reports.report('sampler mismatch', origin, `${this.callOf(site)}: ${rule}`);
  }

  checkBounds(site: NoticeSite, origin: Origin, [, sampler, ...given]: NoticeValues): void {
    const access = site.subject as ImageAccess;
    const image = this.imageOf(site);
    // Integer coordinates are neither scaled nor filtered.
    const mode = access.hasIntegerCoordinates ? sampler & Sampler.addressing : sampler;
    const isDefined = extentsOf(image.type).every(
      (extent, axis) => isClamped(extent, access.name) || isAddressable(given[axis]!, image[extent], mode),
    );
    if (isDefined) return;
    const name = this.reports.nameOf(site.slots[0]!);
    throw this.reports.reportOf(outsideImage(access, name, image, [sampler, ...given]), origin);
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
