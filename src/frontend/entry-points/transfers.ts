/** Reads, writes, copies, fills and migration. */
import { copyBuffer, copyRect, fillBuffer, migrate, transferBuffer, transferRect } from '../commands/buffer';
import { enqueued } from '../commands/enqueue';
import { copyBufferToImage, copyImage, copyImageToBuffer, fillImage, transferImage } from '../commands/image';

export const enqueueReadBuffer = enqueued('clEnqueueReadBuffer', transferBuffer('read'));
export const enqueueWriteBuffer = enqueued('clEnqueueWriteBuffer', transferBuffer('write'));
export const enqueueReadBufferRect = enqueued('clEnqueueReadBufferRect', transferRect('read'));
export const enqueueWriteBufferRect = enqueued('clEnqueueWriteBufferRect', transferRect('write'));
export const enqueueCopyBuffer = enqueued('clEnqueueCopyBuffer', copyBuffer);
export const enqueueCopyBufferRect = enqueued('clEnqueueCopyBufferRect', copyRect);
export const enqueueFillBuffer = enqueued('clEnqueueFillBuffer', fillBuffer);
export const enqueueMigrateMemObjects = enqueued('clEnqueueMigrateMemObjects', migrate);

export const enqueueReadImage = enqueued('clEnqueueReadImage', transferImage('read'));
export const enqueueWriteImage = enqueued('clEnqueueWriteImage', transferImage('write'));
/** The colour is four floats, ints or uints, to suit the format, or one float for CL_DEPTH. */
export const enqueueFillImage = enqueued('clEnqueueFillImage', fillImage);
export const enqueueCopyImage = enqueued('clEnqueueCopyImage', copyImage);
export const enqueueCopyImageToBuffer = enqueued('clEnqueueCopyImageToBuffer', copyImageToBuffer);
export const enqueueCopyBufferToImage = enqueued('clEnqueueCopyBufferToImage', copyBufferToImage);
