import { EXTENSIONS, FEATURES } from '../../backends/translating/language';
import { SUB_GROUP_SIZES } from '../../compiler/sub-group-size';
import type { Target } from '../../compiler/target';

/** The `webgpu` device on an adapter with WebGPU's default limits, whose local memory is too small for the full profile. */
export const standardTarget = (fusedFma: boolean): Target => ({
  addressBits: 64,
  checksOnly: false,
  extensions: [...EXTENSIONS, 'cles_khr_int64'],
  features: FEATURES,
  deviceVersion: 300,
  languageVersions: [100, 110, 120, 300],
  embeddedProfile: true,
  imageSupport: true,
  fusedFma,
  softDoubles: true,
  convertsHalves: false,
  floatDenormals: false,
  correctlyRoundedDivide: false,
  subGroupSizes: SUB_GROUP_SIZES,
});
