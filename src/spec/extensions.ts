/**
 * The extensions of drivers that work through strictcl. Any other needs a function, a property, a flag or a format that
 * strictcl refuses, or is unknown and may.
 */
import type { ApiVersion } from './info-types';

/** By the word after `cl_`. These only add to the kernel language, to build options, or to platform and device queries. */
const passingThrough = {
  khr: `3d_image_writes async_work_group_copy_fence byte_addressable_store device_enqueue_local_arg_types device_uuid
    expect_assume extended_async_copies extended_bit_ops fp16 fp64 global_int32_base_atomics
    global_int32_extended_atomics icd icd_unloadable int64_base_atomics int64_extended_atomics integer_dot_product
    kernel_clock local_int32_base_atomics local_int32_extended_atomics pci_bus_info select_fprounding_mode spir
    spirv_extended_debug_info spirv_linkonce_odr spirv_no_integer_wrap_decoration srgb_image_writes subgroup_ballot
    subgroup_clustered_reduce subgroup_extended_types subgroup_named_barrier subgroup_non_uniform_arithmetic
    subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle subgroup_shuffle_relative work_group_uniform_arithmetic`,
  ext: 'atomic_counters_32 atomic_counters_64 cxx_for_opencl float_atomics',
  amd: 'device_attribute_query device_topology fp64 media_ops media_ops2 popcnt printf vec3',
  APPLE: 'fp64_basic_ops',
  arm: `core_id integer_dot_product_accumulate_int16 integer_dot_product_accumulate_int8
    integer_dot_product_accumulate_saturate_int8 integer_dot_product_int8 matrix_multiply thread_limit_hint`,
  intel: `bfloat16 bfloat16_conversions device_attribute_query devicelib_assert dot_accumulate media_block_io printf
    sigmoid spirv_media_block_io spirv_subgroups split_work_group_barrier subgroup_2d_block_io subgroup_buffer_prefetch
    subgroup_extended_block_read subgroup_local_block_io subgroup_matrix_multiply_accumulate
    subgroup_matrix_multiply_accumulate_tf32 subgroup_split_matrix_multiply_accumulate subgroups_char subgroups_long
    subgroups_short vec_len_hint`,
  nv: 'compiler_options device_attribute_query pragma_unroll',
  qcom: 'dot_product8 reqd_sub_group_size subgroup_shuffle',
} as const;

/** One that joined the core is served by the core's calls. */
const versioned = [
  ['cles_khr_int64', '1.0'],
  ['cl_khr_create_command_queue', '1.0'],
  ['cl_khr_depth_images', '1.0'],
  ['cl_khr_image2d_from_buffer', '2.0'],
  ['cl_khr_priority_hints', '2.0'],
  ['cl_khr_throttle_hints', '2.0'],
  ['cl_khr_il_program', '2.1'],
  ['cl_khr_subgroups', '2.1'],
  ['cl_intel_subgroups', '2.1'],
  ['cl_intel_required_subgroup_size', '2.1'],
  ['cl_khr_extended_versioning', '3.0'],
] as const;

/** With the oldest version of a driver on which each works. */
export const servedExtensions: ReadonlyMap<string, ApiVersion> = new Map<string, ApiVersion>([
  ...Object.entries(passingThrough).flatMap(([vendor, names]) =>
    names.split(/\s+/).map((name) => [`cl_${vendor}_${name}`, '1.0'] as const),
  ),
  ...versioned,
]);

/** The optional features of OpenCL C 3.0, and those that Khronos extensions add, after their `__opencl_c_`. */
const features = `3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices atomic_scope_device
  device_enqueue fp64 generic_address_space images int64 integer_dot_product_input_4x8bit
  integer_dot_product_input_4x8bit_packed kernel_clock_scope_device kernel_clock_scope_sub_group
  kernel_clock_scope_work_group pipes program_scope_global_variables read_write_images subgroups
  work_group_collective_functions`;

export const featureMacros: readonly string[] = features.split(/\s+/).map((name) => `__opencl_c_${name}`);

type Words<Text> = Text extends `${infer Line}\n${infer Rest}`
  ? Words<Line> | Words<Rest>
  : Text extends `${infer Word} ${infer Rest}`
    ? Words<Word> | Words<Rest>
    : Exclude<Text & string, ''>;

type Vendors = typeof passingThrough;

export type ServedExtension =
  | { [Vendor in keyof Vendors]: `cl_${Vendor}_${Words<Vendors[Vendor]>}` }[keyof Vendors]
  | (typeof versioned)[number][0];

export type FeatureMacro = `__opencl_c_${Words<typeof features>}`;

export const queueHintConstants = {
  // cl_queue_properties
  QUEUE_PRIORITY_KHR: 0x1096,
  QUEUE_THROTTLE_KHR: 0x1097,

  // cl_queue_priority_khr
  QUEUE_PRIORITY_HIGH_KHR: 1 << 0,
  QUEUE_PRIORITY_MED_KHR: 1 << 1,
  QUEUE_PRIORITY_LOW_KHR: 1 << 2,

  // cl_queue_throttle_khr
  QUEUE_THROTTLE_HIGH_KHR: 1 << 0,
  QUEUE_THROTTLE_MED_KHR: 1 << 1,
  QUEUE_THROTTLE_LOW_KHR: 1 << 2,
} as const;

export const dotProductConstants = {
  // cl_device_info
  DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: 0x1073,
  DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR: 0x1074,
  DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: 0x1075,

  // cl_device_integer_dot_product_capabilities_khr
  DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR: 1 << 0,
  DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR: 1 << 1,
} as const;

export const requiredSubGroupSizeConstants = {
  // cl_device_info
  DEVICE_SUB_GROUP_SIZES_INTEL: 0x4108,

  // cl_kernel_work_group_info
  KERNEL_SPILL_MEM_SIZE_INTEL: 0x4109,

  // cl_kernel_sub_group_info
  KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: 0x410a,
} as const;

/** By the key of the property. */
export const queueHintExtensions: ReadonlyMap<number, string> = new Map([
  [queueHintConstants.QUEUE_PRIORITY_KHR, 'cl_khr_priority_hints'],
  [queueHintConstants.QUEUE_THROTTLE_KHR, 'cl_khr_throttle_hints'],
]);
