/** Reads, writes, copies, fills and migration. The functions in `commands/` name their parameters. */
import { copyBuffer, copyRect, fillBuffer, migrate, transferBuffer, transferRect } from '../commands/buffer';
import { enqueued } from '../commands/enqueue';
import { copyBufferToImage, copyImage, copyImageToBuffer, fillImage, transferImage } from '../commands/image';

export const enqueueReadBuffer = enqueued(transferBuffer('read'));
export const enqueueWriteBuffer = enqueued(transferBuffer('write'));
export const enqueueReadBufferRect = enqueued(transferRect('read'));
export const enqueueWriteBufferRect = enqueued(transferRect('write'));
export const enqueueCopyBuffer = enqueued(copyBuffer);
export const enqueueCopyBufferRect = enqueued(copyRect);
export const enqueueFillBuffer = enqueued(fillBuffer);
export const enqueueMigrateMemObjects = enqueued(migrate);

export const enqueueReadImage = enqueued(transferImage('read'));
export const enqueueWriteImage = enqueued(transferImage('write'));
/** The colour is four floats, ints or uints, to suit the format, or one float for CL_DEPTH. */
export const enqueueFillImage = enqueued(fillImage);
export const enqueueCopyImage = enqueued(copyImage);
export const enqueueCopyImageToBuffer = enqueued(copyImageToBuffer);
export const enqueueCopyBufferToImage = enqueued(copyBufferToImage);
