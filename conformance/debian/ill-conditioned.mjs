// Kernels whose results, on our made-up input, hang on rounding that the specification leaves to the device.

const CONTRACTION = 'it magnifies whether a * b + c is fused, and agrees under FP_CONTRACT OFF';

/** Their differences are counted and listed, but do not fail the run. */
export const ILL_CONDITIONED = new Map([
  ['darktable/colorspaces.cl colorspaces_transform_rgb_matrix_to_rgb', CONTRACTION],
  ['darktable/filmic.cl filmicrgb_chroma', CONTRACTION],
  ['darktable/guided_filter.cl guided_filter_solve', CONTRACTION],
  ['darktable/rgblevels.cl rgblevels', 'it calls native_powr on negative numbers'],
  [
    'libgegl-0.4-0/cl_motion_blur_circular cl_motion_blur_circular',
    'in the first column, the last bit of a sine decides whether a sample is inside the image',
  ],
]);
