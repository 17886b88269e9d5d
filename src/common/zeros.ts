/**
 * One block of zeros that nobody writes to. It takes no pages, where a new array for each use would bring on the garbage
 * collector, and a back end whose new memory is zero can tell that there is nothing to copy.
 */
const SIZE = 64 * 2 ** 20;
let block: ArrayBuffer | undefined;

/** Null if the block is too small. */
export function sharedZeros(size: number): Uint8Array | null {
  if (size > SIZE) return null;
  if (!block || block.byteLength < size) block = new ArrayBuffer(2 ** Math.ceil(Math.log2(size)));
  return new Uint8Array(block, 0, size);
}

export const isSharedZeros = (bytes: Uint8Array): boolean => bytes.buffer === block;
