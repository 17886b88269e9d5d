/** WebGPU's types and flags, for a host that may declare none of them. */

/** The global class's instances, if the user's TypeScript knows the class. */
type Global<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }>
    ? Instance
    : { readonly label: string };

export type Device = Global<'GPUDevice'>;
export type DeviceBuffer = Global<'GPUBuffer'>;
export type CommandEncoder = Global<'GPUCommandEncoder'>;

/** @internal `GPUBufferUsage`, which Dawn for Node does not make global. */
export const Usage = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128 } as const;

/** @internal */
export function createFilled(device: Device, words: ArrayLike<number>, usage: number): DeviceBuffer {
  const buffer = device.createBuffer({ size: 4 * words.length, usage: usage | Usage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

/** @internal */
export function submit(device: Device, encode: (encoder: CommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  device.queue.submit([encoder.finish()]);
}

/** @internal */
export function hasMethod(value: unknown, name: string): boolean {
  return typeof (value as Record<string, unknown> | null)?.[name] === 'function';
}
