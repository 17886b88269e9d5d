import { constants } from 'node:buffer';
import { deflateRawSync, inflateRawSync } from 'node:zlib';

export { crc32 } from 'node:zlib';

/** Raw DEFLATE, of the text in UTF-8. */
export const deflate = (text: string): Buffer => deflateRawSync(text);

export const inflateToText = (bytes: Uint8Array): string =>
  inflateRawSync(bytes, { maxOutputLength: constants.MAX_STRING_LENGTH }).toString();
