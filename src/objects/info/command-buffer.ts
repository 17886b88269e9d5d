import type { Size3 } from '../../common/size3';
import { MUTABLE_DISPATCH_FIELDS } from '../../spec/command-buffers';
import { CL } from '../../spec/constants';
import type { CommandBuffer } from '../command-buffer';
import type { Device } from '../device';
import type { MutableCommand } from '../mutable-command';
import type { InfoTable } from './table';

export const commandBufferDeviceInfo = {
  DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: { type: 'bitfield', since: '1.0', read: capabilitiesOf },
  DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: {
    type: 'bitfield',
    since: '1.0',
    read: (device) => device.info.DEVICE_QUEUE_PROPERTIES,
  },
  DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: { type: 'bitfield', since: '1.0', read: () => 0 },
  DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR: {
    type: 'bitfield',
    since: '1.0',
    read: () => MUTABLE_DISPATCH_FIELDS,
  },
} as const satisfies InfoTable<Device>;

export const commandBufferInfo = {
  COMMAND_BUFFER_NUM_QUEUES_KHR: { type: 'uint', since: '1.0', read: () => 1 },
  COMMAND_BUFFER_QUEUES_KHR: { type: 'handle[]', since: '1.0', read: (buffer) => [buffer.queue] },
  COMMAND_BUFFER_REFERENCE_COUNT_KHR: { type: 'uint', since: '1.0', read: (buffer) => buffer.referenceCount },
  COMMAND_BUFFER_STATE_KHR: { type: 'uint', since: '1.0', read: (buffer) => buffer.state },
  COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: {
    type: 'properties',
    since: '1.0',
    read: (buffer) => buffer.settings.propertyList,
  },
  COMMAND_BUFFER_CONTEXT_KHR: { type: 'handle', since: '1.0', read: (buffer) => buffer.context },
} as const satisfies InfoTable<CommandBuffer>;

export const mutableCommandInfo = {
  MUTABLE_COMMAND_COMMAND_QUEUE_KHR: { type: 'handle', since: '1.0', read: ({ buffer }) => buffer.queue },
  MUTABLE_COMMAND_COMMAND_BUFFER_KHR: { type: 'handle', since: '1.0', read: ({ buffer }) => buffer },
  MUTABLE_COMMAND_COMMAND_TYPE_KHR: { type: 'uint', since: '1.0', read: () => CL.COMMAND_NDRANGE_KERNEL },
  MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: {
    type: 'properties',
    since: '1.0',
    read: ({ settings }) => settings.propertyList,
  },
  MUTABLE_DISPATCH_KERNEL_KHR: { type: 'handle', since: '1.0', read: ({ kernel }) => kernel },
  MUTABLE_DISPATCH_DIMENSIONS_KHR: {
    type: 'uint',
    since: '1.0',
    read: ({ state }) => state.range.dimensions,
  },
  MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: {
    type: 'size[]',
    since: '1.0',
    read: (command) => usedSizes(command, command.state.range.offset),
  },
  MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: {
    type: 'size[]',
    since: '1.0',
    read: (command) => usedSizes(command, command.state.range.global),
  },
  MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: {
    type: 'size[]',
    since: '1.0',
    read: (command) =>
      usedSizes(command, command.state.localIsGiven ? command.state.range.local! : [0, 0, 0]),
  },
} as const satisfies InfoTable<MutableCommand>;

function capabilitiesOf({ info }: Device): number {
  return (
    CL.COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
    CL.COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR |
    (info.DEVICE_DEVICE_ENQUEUE_CAPABILITIES ? CL.COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR : 0)
  );
}

function usedSizes({ state }: MutableCommand, sizes: Size3): number[] {
  return sizes.slice(0, state.range.dimensions);
}
