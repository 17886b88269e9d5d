import { createProgram, translate } from 'strictcl/compiler';

declare const device: GPUDevice;
declare const buffer: GPUBuffer;

const kernel = createProgram(device, translate('')).kernel('k');
await kernel.run({ global: [8, 8], local: [4, 4] }, buffer, { buffer, offset: 256 }, [1, 2], 3n, null);
kernel.bind(8, buffer).encode(device.createCommandEncoder());

declare const imported: {
  ok: boolean;
  origin: { text: string };
  kernels: { bindings: { type: string }[] }[];
};
createProgram(device, imported);

// @ts-expect-error: source must be translated first
createProgram(device, 'kernel void k() {}');
// @ts-expect-error: a pass is no command encoder
kernel.bind(8, buffer).encode(device.createCommandEncoder().beginComputePass());
// @ts-expect-error: a queue is no device
createProgram(device.queue, translate(''));
// @ts-expect-error: the range comes first
kernel.run(buffer);
