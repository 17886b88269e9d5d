import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { blurredValue, startImageService } from '../../harness/image-service.mjs';

function runExample(name, ...words) {
  const script = fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...words], {
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(new RegExp(`^Back end: .*${process.env.STRICTCL_BACKEND}`, 'im'));
  expect(stdout).toContain(': correct (');
}

test.each(['vector-add', 'matrix-product', 'reduction', 'histogram', 'n-body', 'conjugate-gradient'])(
  '%s agrees with JavaScript and names its back end',
  (name) => runExample(name),
);

test('mandelbrot agrees with JavaScript and writes its picture', () => {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  runExample('mandelbrot', join(folder, 'set.png'));

  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, 'set.png')));
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x)).slice(0, 3)];
  expect([width, height]).toEqual([768, 640]);
  expect(pixel(576, 320), 'the origin is in the set').toEqual([0, 0, 0]);
  expect(pixel(0, 0)).not.toEqual([0, 0, 0]);
});

test('heat-diffusion agrees with JavaScript and writes its picture', () => {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  runExample('heat-diffusion', join(folder, 'plate.png'));

  const { width, data } = PNG.sync.read(readFileSync(join(folder, 'plate.png')));
  const green = (x, y) => data[4 * (y * width + x) + 1];
  expect(green(153, 44), 'where the torch was last').toBe(255);
  expect(green(96, 64), 'the middle of the ring').toBe(0);
});

test('image-service blurs several images at once, and refuses one of the wrong size', async () => {
  const service = await startImageService();
  onTestFinished(service.stop);
  const pixels = new Uint8Array(4 * 20 * 9).map((_, at) => at * at);
  const jobs = [1, 3, 1].map(async (radius) => {
    const settings = { width: 20, height: 9, radius };
    const result = new Uint8Array(await (await service.post(pixels, settings)).arrayBuffer());
    const errors = Array.from(pixels, (_, at) => Math.abs(result[at] - blurredValue(pixels, settings, at)));
    expect(Math.max(...errors)).toBeLessThanOrEqual(1);
  });
  await Promise.all(jobs);
  expect((await service.post(pixels, { width: 20, height: 10, radius: 1 })).status).toBe(400);
});
