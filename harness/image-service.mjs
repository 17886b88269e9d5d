// Starts examples/image-service.mjs, and sends it images.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** @param execArgv Flags for the service's Node. */
export async function startImageService(env = {}, execArgv = []) {
  const script = fileURLToPath(new URL('../examples/image-service.mjs', import.meta.url));
  const stdio = ['ignore', 'pipe', 'inherit', 'ipc'];
  const child = fork(script, { env: { ...process.env, ...env }, execArgv, stdio });
  const { value: line } = await child.stdout.setEncoding('utf8').iterator({ destroyOnReturn: false }).next();
  if (!line) throw new Error('The image service did not start.');
  const [, device, url] = /on (.*), at (\S+)/.exec(line);
  return {
    child,
    device,
    post: (pixels, settings, signal) =>
      fetch(`${url}?${new URLSearchParams(settings)}`, { method: 'POST', body: pixels, signal }),
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}

/** One channel of one pixel of the blurred image, in plain JavaScript. */
export function blurredValue(pixels, { width, height, radius }, index) {
  const [channel, x, y] = [index % 4, (index >> 2) % width, Math.floor(index / 4 / width)];
  function weighed(centre, size, valueAt) {
    let [sum, total] = [0, 0];
    for (let offset = -radius; offset <= radius; offset++) {
      const weight = Math.exp((-2 * offset ** 2) / radius ** 2);
      sum += weight * valueAt(Math.min(Math.max(centre + offset, 0), size - 1));
      total += weight;
    }
    return Math.round(sum / total);
  }
  return weighed(y, height, (row) =>
    weighed(x, width, (column) => pixels[4 * (row * width + column) + channel]),
  );
}
