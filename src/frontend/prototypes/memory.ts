/** Buffers, images, pipes, samplers and shared virtual memory. */
import {
  bool,
  bytes,
  context,
  creating,
  enumerant,
  flags,
  handle,
  memory,
  notify,
  orNull,
  outList,
  pointer,
  properties,
  query,
  returning,
  size,
  sizes,
  status,
  struct,
  uint,
} from './parameter';

const memoryFlags = flags('cl_mem_flags', 'flags', 'memoryFlags');
const memoryProperties = properties('cl_mem_properties');
const hostPointer = orNull(bytes('host_ptr'));
const format = struct('cl_image_format', 'image_format');
const description = struct('cl_image_desc', 'image_desc');
const sampler = handle('cl_sampler', 'sampler');

export const memoryPrototypes = {
  clCreateBuffer: creating('cl_mem', context, memoryFlags, size('size'), hostPointer),
  clCreateBufferWithProperties: creating(
    'cl_mem',
    context,
    memoryProperties,
    memoryFlags,
    size('size'),
    hostPointer,
  ),
  clCreateSubBuffer: creating(
    'cl_mem',
    memory('buffer'),
    memoryFlags,
    enumerant('cl_buffer_create_type', 'buffer_create_type'),
    struct('cl_buffer_region', 'buffer_create_info'),
  ),
  clRetainMemObject: status(memory('memobj')),
  clReleaseMemObject: status(memory('memobj')),
  clGetMemObjectInfo: query('cl_mem_info', memory('memobj')),
  clSetMemObjectDestructorCallback: status(memory('memobj'), notify),

  clCreateImage: creating('cl_mem', context, memoryFlags, format, description, hostPointer),
  clCreateImageWithProperties: creating(
    'cl_mem',
    context,
    memoryProperties,
    memoryFlags,
    format,
    description,
    hostPointer,
  ),
  clCreateImage2D: creating(
    'cl_mem',
    context,
    memoryFlags,
    format,
    sizes('image_width', 'image_height', 'image_row_pitch'),
    hostPointer,
  ),
  clCreateImage3D: creating(
    'cl_mem',
    context,
    memoryFlags,
    format,
    sizes('image_width', 'image_height', 'image_depth', 'image_row_pitch', 'image_slice_pitch'),
    hostPointer,
  ),
  clGetSupportedImageFormats: status(
    context,
    memoryFlags,
    enumerant('cl_mem_object_type', 'image_type'),
    outList('num_entries', struct('cl_image_format', 'image_formats'), 'num_image_formats'),
  ),
  clGetImageInfo: query('cl_image_info', memory('image')),

  clCreatePipe: creating(
    'cl_mem',
    context,
    memoryFlags,
    uint('pipe_packet_size'),
    uint('pipe_max_packets'),
    properties('cl_pipe_properties'),
  ),
  clGetPipeInfo: query('cl_pipe_info', memory('pipe')),

  clCreateSampler: creating(
    'cl_sampler',
    context,
    bool('normalized_coords'),
    enumerant('cl_addressing_mode', 'addressing_mode'),
    enumerant('cl_filter_mode', 'filter_mode'),
  ),
  clCreateSamplerWithProperties: creating('cl_sampler', context, properties('cl_sampler_properties')),
  clRetainSampler: status(sampler),
  clReleaseSampler: status(sampler),
  clGetSamplerInfo: query('cl_sampler_info', sampler),

  clSVMAlloc: returning(
    'void *',
    context,
    flags('cl_svm_mem_flags', 'flags', 'memoryFlags'),
    size('size'),
    uint('alignment'),
  ),
  clSVMFree: returning('void', context, orNull(pointer('svm_pointer'))),

  // These refuse every call without reading an argument, and the C API leaves them out.
  clCreateFromGLBuffer: returning(null),
  clCreateFromGLRenderbuffer: returning(null),
  clCreateFromGLTexture: returning(null),
  clEnqueueAcquireGLObjects: returning(null),
  clEnqueueReleaseGLObjects: returning(null),
};
