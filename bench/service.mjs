// The longest stall of the example image service's event loop, under concurrent requests.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blurredValue, startImageService } from '../harness/image-service.mjs';
import { printHeader, printRow } from '../harness/measure.mjs';

const [CLIENTS, REQUESTS] = [8, 32];
const [SIDE, RADII] = [1024, [2, 4, 8, 16]];
const probe = new URL('stall-probe.mjs', import.meta.url).href;

async function load(service, pixels) {
  const stalls = async () => {
    service.child.send('report');
    return (await once(service.child, 'message'))[0];
  };
  let sent = 0;
  async function client() {
    while (sent < REQUESTS) {
      const settings = { width: SIDE, height: SIDE, radius: RADII[sent++ % RADII.length] };
      const result = new Uint8Array(await (await service.post(pixels, settings)).arrayBuffer());
      const index = (sent * 123_457) % pixels.length;
      if (!(Math.abs(result[index] - blurredValue(pixels, settings, index)) <= 1))
        throw new Error(`Byte ${index} of an image is wrong.`);
    }
  }
  await stalls();
  const start = performance.now();
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return { rate: (1000 * REQUESTS) / (performance.now() - start), ...(await stalls()) };
}

/** A cold service has built nothing, and all caches are empty. A warm one is the same process afterwards. */
async function coldAndWarm(backend, preload, pixels) {
  const caches = mkdtempSync(join(tmpdir(), 'strictcl-'));
  const env = {
    STRICTCL_BACKEND: backend,
    STRICTCL_CACHE: '1',
    XDG_CACHE_HOME: caches,
    CUDA_CACHE_PATH: caches,
  };
  const service = await startImageService(env, ['--import', preload]);
  try {
    return { device: service.device, cold: await load(service, pixels), warm: await load(service, pixels) };
  } finally {
    await service.stop();
    rmSync(caches, { recursive: true });
  }
}

export async function printStalls(backends) {
  const pixels = new Uint8Array(4 * SIDE * SIDE).map((_, at) => (at * at) >> 9);
  const stalls = ['Longest stall, ms', 'Without waiting for a core', 'Longest inside strictcl'];
  printHeader('Service on', 'Images a second', ...stalls, 'Target');
  for (const backend of backends) {
    // The profiler slows a process down, so it gets one of its own.
    const plain = await coldAndWarm(backend, probe, pixels);
    const profiled = await coldAndWarm(backend, `${probe}?profile`, pixels);
    for (const state of ['cold', 'warm']) {
      const { rate, whole, own } = plain[state];
      const figures = [rate, whole, own, profiled[state].inside].map((value) => value.toFixed(1));
      printRow(`\`${backend}\`, ${plain.device}, ${state}`, ...figures, 20);
    }
  }
}
