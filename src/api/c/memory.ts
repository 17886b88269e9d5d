/** Making and asking about buffers, images, pipes, samplers and shared virtual memory. */

import type { Flags, HostData, Nullable, Size } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type { ContextHandle } from '../../objects/handle';
import { creating, listing, orNull, querying, status } from './conventions';
import { converting, withNumbers } from './parameters';
import { type Numbers, plainList } from './pointers';
import { cImageFormat, type cl_image_desc, type cl_image_format, descriptorOf, formatOf } from './structs';

/** Marks the third parameter as a `cl_image_format`. */
function withFormat<Rest extends unknown[], Result>(
  entryPoint: (context: ContextHandle, flags: Flags, format: never, ...rest: Rest) => Result,
): (context: ContextHandle, flags: Flags, format: cl_image_format, ...rest: Rest) => Result {
  return converting(entryPoint, [2], (format) => formatOf(format as cl_image_format));
}

export const memoryFunctions = {
  clCreateBuffer: creating(core.createBuffer),
  clCreateBufferWithProperties: creating(withNumbers(core.createBufferWithProperties, 1)),
  clCreateSubBuffer: creating(core.createSubBuffer),
  clRetainMemObject: status(core.retainMemObject),
  clReleaseMemObject: status(core.releaseMemObject),
  clGetMemObjectInfo: querying(core.getMemObjectInfo),
  clSetMemObjectDestructorCallback: status(core.setMemObjectDestructorCallback),

  clCreateImage: creating(
    (
      context: ContextHandle,
      flags: Flags,
      format: cl_image_format,
      desc: cl_image_desc,
      host: Nullable<HostData>,
    ) => core.createImage(context, flags, formatOf(format), descriptorOf(desc), host),
  ),
  clCreateImageWithProperties: creating(
    (
      context: ContextHandle,
      properties: Nullable<Numbers>,
      flags: Flags,
      format: cl_image_format,
      desc: cl_image_desc,
      host: Nullable<HostData>,
    ) => {
      const list = plainList<Nullable<readonly Size[]>>(properties);
      return core.createImageWithProperties(context, list, flags, formatOf(format), descriptorOf(desc), host);
    },
  ),
  clCreateImage2D: creating(withFormat(core.createImage2D)),
  clCreateImage3D: creating(withFormat(core.createImage3D)),
  clGetSupportedImageFormats: listing(
    (context: ContextHandle, flags: Flags, imageType: number) =>
      core
        .getSupportedImageFormats(context, flags, imageType)
        .map((format) =>
          cImageFormat({ channelOrder: format.channel_order, channelType: format.channel_data_type }),
        ),
    { mayAskNothing: true },
  ),
  clGetImageInfo: querying(core.getImageInfo),

  clCreatePipe: creating(core.createPipe),
  clGetPipeInfo: querying(core.getPipeInfo),

  clCreateSampler: creating(core.createSampler),
  clCreateSamplerWithProperties: creating(withNumbers(core.createSamplerWithProperties, 1)),
  clRetainSampler: status(core.retainSampler),
  clReleaseSampler: status(core.releaseSampler),
  clGetSamplerInfo: querying(core.getSamplerInfo),

  clSVMAlloc: orNull(core.SVMAlloc),
  clSVMFree: orNull(core.SVMFree, () => undefined),
};
