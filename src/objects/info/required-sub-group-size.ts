/** The queries of cl_intel_required_subgroup_size, as bytes: the form in which a driver's own answers arrive. */
import { encodeInfo } from '../../backends/formats/info-codec';
import type { KernelSignature } from '../../compiler/signature';
import { SUB_GROUP_SIZES } from '../../compiler/sub-group-size';
import { CL } from '../../spec/constants';
import type { Device } from '../device';

const hasQueries = (device: Device): boolean =>
  device.platform.backend.backend !== 'native' && device.hasExtension('cl_intel_required_subgroup_size');

export function subGroupSizesInfo(device: Device, param: number): Uint8Array | undefined {
  if (param !== CL.DEVICE_SUB_GROUP_SIZES_INTEL || !hasQueries(device)) return undefined;
  return encodeInfo('size[]', SUB_GROUP_SIZES);
}

/** 0, as no back end is told what its driver spills. */
export function spillSizeInfo(device: Device, param: number): Uint8Array | undefined {
  return param === CL.KERNEL_SPILL_MEM_SIZE_INTEL && hasQueries(device) ? encodeInfo('ulong', 0) : undefined;
}

export function requiredSizeInfo(
  device: Device,
  signature: KernelSignature,
  param: number,
): Uint8Array | undefined {
  if (param !== CL.KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL || !hasQueries(device)) return undefined;
  return encodeInfo('size', signature.requiredSubGroupSize ?? 0);
}
