/**
 * SHA-256 of the parts in a row, in hexadecimal. Node's crypto module is slow to load, and many programs never need
 * it.
 */
export function sha256(...parts: readonly (string | Uint8Array)[]): string {
  const hash = (require('node:crypto') as typeof import('node:crypto')).createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}
