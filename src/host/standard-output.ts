/** Goes through the program's own stream, so that a kernel's `printf` keeps its place among `console.log` lines. */
export function writeStandardOutput(text: string | Uint8Array): void {
  // Node would queue what a full pipe does not take, and lose it at `process.exit()`. C's `printf` waits too.
  (process.stdout as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(true);
  process.stdout.write(text);
}
