import type { ImageExtent } from '../../spec/image-types';
import type { ImageObject } from '../image';
import { BufferObject, type MemObject, type PipeObject } from '../memory';
import type { Sampler } from '../sampler';
import type { InfoTable } from './table';

export const memoryInfo = {
  MEM_TYPE: { type: 'uint', since: '1.0', read: (memory) => memory.type },
  MEM_FLAGS: { type: 'bitfield', since: '1.0', read: (memory) => memory.flags },
  MEM_SIZE: { type: 'size', since: '1.0', read: (memory) => memory.size },
  MEM_HOST_PTR: {
    type: 'pointer',
    since: '1.0',
    read: ({ host, foreignHost }) => (host?.length ? host : foreignHost),
  },
  MEM_MAP_COUNT: { type: 'uint', since: '1.0', read: (memory) => memory.mapCount },
  MEM_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (memory) => memory.referenceCount },
  MEM_CONTEXT: { type: 'handle', since: '1.0', read: (memory) => memory.context },
  MEM_ASSOCIATED_MEMOBJECT: { type: 'handle', since: '1.1', read: (memory) => memory.parent },
  MEM_OFFSET: { type: 'size', since: '1.1', read: (memory) => memory.offset },
  MEM_USES_SVM_POINTER: {
    type: 'bool',
    since: '2.0',
    read: (memory) => memory instanceof BufferObject && memory.root.svm !== null,
  },
  MEM_PROPERTIES: { type: 'properties', since: '3.0', read: (memory) => memory.propertyList },
} as const satisfies InfoTable<MemObject>;

export const imageInfo = {
  IMAGE_FORMAT: { type: 'imageFormat', since: '1.0', read: (image) => image.layout.format },
  IMAGE_ELEMENT_SIZE: { type: 'size', since: '1.0', read: (image) => image.pixelSize },
  IMAGE_ROW_PITCH: { type: 'size', since: '1.0', read: (image) => image.layout.rowPitch },
  IMAGE_SLICE_PITCH: {
    type: 'size',
    since: '1.0',
    read: (image) => (image.shape.sliced ? image.layout.slicePitch : 0),
  },
  IMAGE_WIDTH: { type: 'size', since: '1.0', read: (image) => image.layout.width },
  IMAGE_HEIGHT: { type: 'size', since: '1.0', read: (image) => extentOrZero(image, 'height') },
  IMAGE_DEPTH: { type: 'size', since: '1.0', read: (image) => extentOrZero(image, 'depth') },
  IMAGE_ARRAY_SIZE: { type: 'size', since: '1.2', read: (image) => extentOrZero(image, 'arraySize') },
  IMAGE_BUFFER: {
    type: 'handle',
    since: '1.2',
    read: ({ parent }) => (parent instanceof BufferObject ? parent : null),
  },
  IMAGE_NUM_MIP_LEVELS: { type: 'uint', since: '1.2', read: () => 0 },
  IMAGE_NUM_SAMPLES: { type: 'uint', since: '1.2', read: () => 0 },
} as const satisfies InfoTable<ImageObject>;

export const pipeInfo = {
  PIPE_PACKET_SIZE: { type: 'uint', since: '2.0', read: (pipe) => pipe.packetSize },
  PIPE_MAX_PACKETS: { type: 'uint', since: '2.0', read: (pipe) => pipe.maxPackets },
  PIPE_PROPERTIES: { type: 'properties', since: '3.0', read: (pipe) => pipe.propertyList },
} as const satisfies InfoTable<PipeObject>;

export const samplerInfo = {
  SAMPLER_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (sampler) => sampler.referenceCount },
  SAMPLER_CONTEXT: { type: 'handle', since: '1.0', read: (sampler) => sampler.context },
  SAMPLER_NORMALIZED_COORDS: {
    type: 'bool',
    since: '1.0',
    read: (sampler) => sampler.description.normalizedCoords,
  },
  SAMPLER_ADDRESSING_MODE: {
    type: 'uint',
    since: '1.0',
    read: (sampler) => sampler.description.addressingMode,
  },
  SAMPLER_FILTER_MODE: { type: 'uint', since: '1.0', read: (sampler) => sampler.description.filterMode },
  SAMPLER_PROPERTIES: { type: 'properties', since: '3.0', read: (sampler) => sampler.propertyList },
} as const satisfies InfoTable<Sampler>;

function extentOrZero(image: ImageObject, extent: ImageExtent): number {
  return image.shape.axes.some(([name]) => name === extent) ? image.layout[extent] : 0;
}
