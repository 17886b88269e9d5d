import { CL } from '../../spec/constants';
import { errorConstants } from './errors';

/** The enumerants of extensions that the other bindings export. */
const extensionConstants = {
  PLATFORM_ICD_SUFFIX_KHR: 0x0920,
  DEPTH_STENCIL: 0x10be,
  UNORM_INT24: 0x10df,
  CURRENT_DEVICE_FOR_GL_CONTEXT_KHR: 0x2006,
  DEVICES_FOR_GL_CONTEXT_KHR: 0x2007,
  GL_CONTEXT_KHR: 0x2008,
  GLX_DISPLAY_KHR: 0x200a,
  WGL_HDC_KHR: 0x200b,
  CGL_SHAREGROUP_KHR: 0x200c,
} as const;

export const nvidiaQueries = {
  DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: 0x4000,
  DEVICE_COMPUTE_CAPABILITY_MINOR_NV: 0x4001,
  DEVICE_REGISTERS_PER_BLOCK_NV: 0x4002,
  DEVICE_WARP_SIZE_NV: 0x4003,
  DEVICE_GPU_OVERLAP_NV: 0x4004,
  DEVICE_KERNEL_EXEC_TIMEOUT_NV: 0x4005,
  DEVICE_INTEGRATED_MEMORY_NV: 0x4006,
} as const;

/** The constants that both drop-in APIs have. They disagree on `size_LONG`. */
export const bindingConstants = {
  ...CL,
  ...extensionConstants,
  ...nvidiaQueries,
  ...errorConstants(),
  VERSION_1_0: 1,
  VERSION_1_1: 1,
  VERSION_1_2: 1,
  VERSION_2_0: 1,
  VERSION_2_1: 1,
  VERSION_2_2: 1,
  VERSION_3_0: 1,
  size_CHAR: 1,
  size_SHORT: 2,
  size_INT: 4,
  size_FLOAT: 4,
  size_DOUBLE: 8,
  size_HALF: 2,
} as const;
