/** The types that users of a drop-in API may want to name. */
export type {
  ContextHandle,
  DeviceHandle,
  EventHandle,
  KernelHandle,
  MemoryHandle,
  PlatformHandle,
  ProgramHandle,
  QueueHandle,
  SamplerHandle,
} from '../../objects/handle';
export type { HostData } from '../decode/values';
export type { OpenCLError } from './errors';
