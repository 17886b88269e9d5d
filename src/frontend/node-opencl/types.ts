/** The types that users of a drop-in API may want to name. */
export type {
  CommandBufferHandle,
  ContextHandle,
  DeviceHandle,
  EventHandle,
  KernelHandle,
  MemoryHandle,
  MutableCommandHandle,
  PlatformHandle,
  ProgramHandle,
  QueueHandle,
  SamplerHandle,
} from '../../objects/handle';
export type { ChannelFormat as ImageFormat, ImageDescriptor } from '../decode/memory';
export type { HostData } from '../decode/values';
export type { MutableDispatchConfig, MutableLaunch } from '../entry-points';
export type { KernelArgumentValue } from '../kernel-arguments/typed';
export type { OpenCLError } from './errors';
