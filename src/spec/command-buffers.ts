/** cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5. */
import type { NameVersion } from './info-types';

export const commandBufferExtensions: readonly NameVersion[] = [
  { name: 'cl_khr_command_buffer', version: (9 << 12) | 8 },
  { name: 'cl_khr_command_buffer_mutable_dispatch', version: (9 << 12) | 5 },
];

export const commandBufferConstants = {
  // cl_device_info
  DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: 0x12a9,
  DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: 0x129a,
  DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: 0x12aa,
  DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR: 0x12b0,

  // cl_device_command_buffer_capabilities_khr
  COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR: 1 << 0,
  COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR: 1 << 1,
  COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR: 1 << 2,

  // cl_command_buffer_properties_khr
  COMMAND_BUFFER_FLAGS_KHR: 0x1293,
  COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR: 0x12b7,

  // cl_command_buffer_flags_khr
  COMMAND_BUFFER_SIMULTANEOUS_USE_KHR: 1 << 0,
  COMMAND_BUFFER_MUTABLE_KHR: 1 << 1,

  // cl_command_buffer_info_khr
  COMMAND_BUFFER_QUEUES_KHR: 0x1294,
  COMMAND_BUFFER_NUM_QUEUES_KHR: 0x1295,
  COMMAND_BUFFER_REFERENCE_COUNT_KHR: 0x1296,
  COMMAND_BUFFER_STATE_KHR: 0x1297,
  COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: 0x1298,
  COMMAND_BUFFER_CONTEXT_KHR: 0x1299,

  // cl_command_buffer_state_khr
  COMMAND_BUFFER_STATE_RECORDING_KHR: 0,
  COMMAND_BUFFER_STATE_EXECUTABLE_KHR: 1,
  COMMAND_BUFFER_STATE_FINALIZED_KHR: 2,

  // cl_command_type
  COMMAND_COMMAND_BUFFER_KHR: 0x12a8,

  // cl_command_properties_khr
  MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR: 0x12b1,
  MUTABLE_DISPATCH_ASSERTS_KHR: 0x12b8,

  // cl_mutable_dispatch_fields_khr
  MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR: 1 << 0,
  MUTABLE_DISPATCH_GLOBAL_SIZE_KHR: 1 << 1,
  MUTABLE_DISPATCH_LOCAL_SIZE_KHR: 1 << 2,
  MUTABLE_DISPATCH_ARGUMENTS_KHR: 1 << 3,
  MUTABLE_DISPATCH_EXEC_INFO_KHR: 1 << 4,

  // cl_mutable_dispatch_asserts_khr
  MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR: 1 << 0,

  // cl_mutable_command_info_khr
  MUTABLE_COMMAND_COMMAND_QUEUE_KHR: 0x12a0,
  MUTABLE_COMMAND_COMMAND_BUFFER_KHR: 0x12a1,
  MUTABLE_COMMAND_COMMAND_TYPE_KHR: 0x12ad,
  MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: 0x12a2,
  MUTABLE_DISPATCH_KERNEL_KHR: 0x12a3,
  MUTABLE_DISPATCH_DIMENSIONS_KHR: 0x12a4,
  MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: 0x12a5,
  MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: 0x12a6,
  MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: 0x12a7,

  // cl_command_buffer_update_type_khr
  STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR: 0,
} as const;

export const MUTABLE_DISPATCH_FIELDS =
  commandBufferConstants.MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR |
  commandBufferConstants.MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
  commandBufferConstants.MUTABLE_DISPATCH_LOCAL_SIZE_KHR |
  commandBufferConstants.MUTABLE_DISPATCH_ARGUMENTS_KHR |
  commandBufferConstants.MUTABLE_DISPATCH_EXEC_INFO_KHR;

/** The platform query and the two device queries of cl_khr_command_buffer_multi_device. */
export const multiDeviceQueries: readonly number[] = [0x0908, 0x12ab, 0x12ac];
