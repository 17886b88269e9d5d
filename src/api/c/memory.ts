/** Making and asking about buffers, images, pipes, samplers and shared virtual memory. */

import type { Flags } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type { ContextHandle } from '../../objects/handle';
import { creating, listing, orNull, querying, status } from './conventions';
import { cImageFormat } from './structs';

export const memoryFunctions = {
  clCreateBuffer: creating(core.createBuffer),
  clCreateBufferWithProperties: creating(core.createBufferWithProperties),
  clCreateSubBuffer: creating(core.createSubBuffer),
  clRetainMemObject: status(core.retainMemObject),
  clReleaseMemObject: status(core.releaseMemObject),
  clGetMemObjectInfo: querying(core.getMemObjectInfo),
  clSetMemObjectDestructorCallback: status(core.setMemObjectDestructorCallback),

  clCreateImage: creating(core.createImage),
  clCreateImageWithProperties: creating(core.createImageWithProperties),
  clCreateImage2D: creating(core.createImage2D),
  clCreateImage3D: creating(core.createImage3D),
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
  clCreateSamplerWithProperties: creating(core.createSamplerWithProperties),
  clRetainSampler: status(core.retainSampler),
  clReleaseSampler: status(core.releaseSampler),
  clGetSamplerInfo: querying(core.getSamplerInfo),

  clSVMAlloc: orNull(core.SVMAlloc),
  clSVMFree: orNull(core.SVMFree, () => undefined),
};
