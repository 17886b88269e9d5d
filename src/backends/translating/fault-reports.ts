/** The words of a kernel's fault, for the back ends that find them. */
import { counted } from '../../common/counted';
import { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import { isWrite } from '../../compiler/analysis/accesses';
import type { Location } from '../../compiler/diagnostics';
import type { AccessKind, Region } from '../../compiler/ir/ir';
import { describeLocation, excerpt } from '../../compiler/log';
import type { KernelSignature } from '../../compiler/signature';
import type { ImageFormat } from '../backend';
import type { Launch } from '../command';
import { pixelSize } from '../formats/pixel';

/** All of a report but who has met the fault, and where. */
export interface Finding {
  readonly title: string;
  readonly detail: string;
  readonly notes?: readonly string[];
}

export interface RegionAccess {
  readonly kind: AccessKind;
  readonly offset: number;
  readonly size: number;
  readonly region: Region;
  readonly regionSize: number;
  /** If the region is an image. */
  readonly format?: ImageFormat;
}

/** An invalid address below this is reported as a null pointer plus an index. */
const NEAR_NULL = 2 ** 24;
/** The compiler clamps a larger offset so that it cannot wrap, and its value then says nothing. */
const FAR_OFFSET = 2 ** 31 - 2 ** 24;

const STRAY_READ_NOTE =
  'If the kernel discards the value, STRICTCL_STRAY_READS=zero lets such reads give zero.';

export function faultReport(
  { name }: KernelSignature,
  workItem: string,
  location: Location | null,
  { title, detail, notes = [] }: Finding,
): CLError {
  const heading = `${title} in kernel '${name}' by ${workItem}`;
  return new CLError('CL_OUT_OF_RESOURCES', [heading, withSource(location, detail), ...notes].join('\n'));
}

export function withSource(location: Location | null, message: string): string {
  return location ? `${describeLocation(location)}: ${message}\n${excerpt(location).trimEnd()}` : message;
}

/**
 * Such as `work-item (70, 3)`.
 * @param position Its global id, less the range's offset.
 * @param localSize Null if the kernel cannot tell how it is grouped.
 */
export function nameWorkItem(
  { offset, dimensions }: Launch,
  position: Size3,
  localSize: Size3 | null,
): string {
  const show = (idIn: (dimension: 0 | 1 | 2) => number): string =>
    dimensions === 1
      ? String(idIn(0))
      : `(${([0, 1, 2] as const).slice(0, dimensions).map(idIn).join(', ')})`;
  const name = `work-item ${show((d) => offset[d] + position[d])}`;
  if (!localSize) return name;
  const group = show((d) => Math.floor(position[d] / localSize[d]));
  return `${name} (local ${show((d) => position[d] % localSize[d])} in group ${group})`;
}

export function nameAccess(kind: AccessKind): string {
  if (kind === 'atomic' || kind === 'atomicStore') return 'atomic update';
  return isWrite(kind) ? 'write' : 'read';
}

export function nameRegion(region: Region, { parameters }: KernelSignature): string {
  if (region.kind === 'allocation') return `${region.space} variable '${region.name}'`;
  if (region.kind !== 'argument') return 'shared virtual memory';
  return `argument ${region.index} '${parameters[region.index]!.name}'`;
}

/** Undefined where the intermediate form no longer knows it. */
function elementSizeOf(
  { region, format }: RegionAccess,
  { parameters }: KernelSignature,
): number | undefined {
  if (region.kind !== 'argument') return undefined;
  const { kind, layout } = parameters[region.index]!;
  if (kind === 'image' && format) return pixelSize(format);
  return (kind !== 'value' && layout?.size) || undefined;
}

export function describePlace(access: RegionAccess, signature: KernelSignature): string {
  const { offset, size, regionSize } = access;
  const name = nameRegion(access.region, signature);
  const total = counted(regionSize, 'byte');
  if (Math.abs(offset) > FAR_OFFSET) return `an offset of 2 GiB or more from ${name}, which has ${total}`;
  const bytes = `${counted(size, 'byte')} at offset ${offset}`;
  // Without a type, the access itself is the best guess at an element.
  const element =
    elementSizeOf(access, signature) ?? (offset % size === 0 && regionSize % size === 0 ? size : 0);
  if (!element) return `${bytes} of ${name}, which has ${total}`;
  const capacity = `${counted(Math.floor(regionSize / element), 'element')} (${total})`;
  return `index ${Math.floor(offset / element)} (${bytes}) of ${name}, which has ${capacity}`;
}

export function outOfBounds(access: RegionAccess, signature: KernelSignature): Finding {
  const { kind, offset } = access;
  return {
    title: `out-of-bounds ${nameAccess(kind)}`,
    detail: describePlace(access, signature),
    notes: !isWrite(kind) && Math.abs(offset) <= FAR_OFFSET ? [STRAY_READ_NOTE] : [],
  };
}

/** For an access to the null region, whose offset is an address. */
export function badPointer(
  { kind, offset, size }: RegionAccess,
  signature: KernelSignature,
  launch: Launch,
  hasSvm: boolean,
): Finding {
  const place = `${counted(size, 'byte')} at address 0x${(offset >>> 0).toString(16)}`;
  if (Math.abs(offset) >= NEAR_NULL) {
    const svm = hasSvm ? ', and in no shared virtual memory given to clSetKernelExecInfo' : '';
    const detail = `${place}, which is in no argument${svm}`;
    return { title: `${nameAccess(kind)} through a wild pointer`, detail };
  }
  const nulls = signature.parameters.flatMap(({ name }, index) => {
    const argument = launch.arguments[index]!;
    return argument.kind === 'memory' && !argument.memory ? [`; argument ${index} '${name}' is null`] : [];
  });
  return { title: `${nameAccess(kind)} through a null pointer`, detail: place + nulls.join('') };
}
