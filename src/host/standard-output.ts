/** Goes through the program's own stream, so that a kernel's `printf` keeps its place among `console.log` lines. */
export function writeStandardOutput(text: string | Uint8Array): void {
  process.stdout.write(text);
}
