/** The types of `strictcl/c`, by their C names. */
export type {
  CommandBufferHandle as cl_command_buffer_khr,
  ContextHandle as cl_context,
  DeviceHandle as cl_device_id,
  EventHandle as cl_event,
  KernelHandle as cl_kernel,
  MemoryHandle as cl_mem,
  MutableCommandHandle as cl_mutable_command_khr,
  PlatformHandle as cl_platform_id,
  ProgramHandle as cl_program,
  QueueHandle as cl_command_queue,
  SamplerHandle as cl_sampler,
} from '../../objects/handle';
export type { RecordedCall, RecordedLaunch, Sandbox, SandboxOptions } from '../sandbox/types';
export type {
  cl_mutable_dispatch_arg_khr,
  cl_mutable_dispatch_config_khr,
  cl_mutable_dispatch_exec_info_khr,
} from './command-buffer';
export type { LastError } from './last-error';
export type { cl_image_desc, cl_image_format } from './structs';
