/** What our compiler offers on every device. */

export const EXTENSIONS: readonly string[] = [
  'cl_khr_byte_addressable_store',
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
  'cl_khr_3d_image_writes',
  'cl_khr_image2d_from_buffer',
  'cl_khr_fp16',
  'cl_khr_integer_dot_product',
  // Not cl_khr_subgroups, which also promises that a sub-group can wait for another. The core feature does not.
  'cl_khr_subgroup_extended_types',
  'cl_khr_subgroup_non_uniform_vote',
  'cl_khr_subgroup_ballot',
  'cl_khr_subgroup_non_uniform_arithmetic',
  'cl_khr_subgroup_shuffle',
  'cl_khr_subgroup_shuffle_relative',
  'cl_khr_subgroup_clustered_reduce',
  'cl_khr_subgroup_rotate',
  'cl_intel_required_subgroup_size',
  'cl_khr_fp64',
];

export const FEATURES: readonly string[] = [
  '__opencl_c_images',
  '__opencl_c_3d_image_writes',
  '__opencl_c_read_write_images',
  '__opencl_c_int64',
  '__opencl_c_generic_address_space',
  '__opencl_c_program_scope_global_variables',
  '__opencl_c_work_group_collective_functions',
  '__opencl_c_subgroups',
  '__opencl_c_atomic_scope_device',
  '__opencl_c_integer_dot_product_input_4x8bit',
  '__opencl_c_integer_dot_product_input_4x8bit_packed',
  '__opencl_c_fp64',
];
