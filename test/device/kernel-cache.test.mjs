// The disk cache, as later processes see it.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inCountedProcess, mixed, mixer, ONLY_READING } from '../support/counted-process.mjs';

const { STRICTCL_TEST_SETUP: setup } = process.env;

function newCache() {
  const home = fs.mkdtempSync(join(tmpdir(), 'strictcl-cache-'));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const root = join(home, 'strictcl', 'kernels');
  const entries = () =>
    fs.existsSync(root)
      ? fs
          .readdirSync(root, { recursive: true })
          .filter((name) => name.length > 1)
          .map((name) => join(root, name))
      : [];
  const run = ({ source = mixer(), options = '-DKEY=1', env = {}, flags = [] } = {}) =>
    inCountedProcess(
      `const { buildKernel, openDevice, setArguments } = await import('./harness/opencl.mjs');
      const opened = openDevice(), data = Uint32Array.of(5);
      const kernel = buildKernel(opened, ${JSON.stringify(source)}, ${JSON.stringify(options)});
      const [buffer] = setArguments(opened, kernel, [data]).values();
      cl.enqueueNDRangeKernel(opened.queue, kernel, 1, null, [1], null);
      cl.enqueueReadBuffer(opened.queue, buffer, true, 0, 4, data);
      return data[0];`,
      { STRICTCL_CACHE: '', XDG_CACHE_HOME: home, ...env },
      flags,
    );
  return { home, root, entries, run };
}

const compiled = (key) => ({ result: mixed(5, key), builds: 1, translations: 1 });
const cached = (key) => ({ result: mixed(5, key), builds: 0, translations: 0 });

describe.skipIf(setup === 'native' || setup === 'lavapipe')('the cache', () => {
  test('spares a second process the compiler, and is private', async () => {
    const { root, entries, run } = newCache();
    expect(await run()).toEqual(compiled(1));
    expect(await run()).toEqual(cached(1));
    for (const path of [root, ...entries()]) expect(fs.statSync(path).mode & 0o077).toBe(0);
    expect(await run({ options: '-DKEY=2' })).toEqual(compiled(2));
    expect(await run({ env: { STRICTCL_HIDE_EXTENSIONS: 'cl_khr_fp64' } })).toEqual(compiled(1));
  });

  test('notices an included file that has changed, or that now comes first', async () => {
    const { home, run } = newCache();
    const [first, second] = ['first', 'second'].map((name) => fs.mkdtempSync(join(home, name)));
    const job = { source: `#include "key.h"\n${mixer()}`, options: `-I ${first} -I ${second}` };
    fs.writeFileSync(join(second, 'key.h'), '#define KEY 3');
    expect(await run(job)).toEqual(compiled(3));
    expect(await run(job)).toEqual(cached(3));
    fs.writeFileSync(join(second, 'key.h'), '#define KEY 4');
    expect(await run(job)).toEqual(compiled(4));
    fs.writeFileSync(join(first, 'key.h'), '#define KEY 6');
    expect(await run(job)).toEqual(compiled(6));
  });

  test('is filled by several processes at once, and mended after damage', async () => {
    const { entries, run } = newCache();
    for (const { result } of await Promise.all([run(), run(), run()])) expect(result).toBe(mixed(5, 1));
    expect(await run()).toEqual(cached(1));
    for (const [index, path] of entries().entries()) {
      const bytes = fs.readFileSync(path);
      bytes[bytes.length - 9] ^= 1;
      fs.writeFileSync(path, index % 2 ? bytes : bytes.subarray(0, 70));
    }
    expect(await run()).toEqual(compiled(1));
    expect(await run()).toEqual(cached(1));
  });

  test('is left alone if it is off, cannot be made, or is open to others', async () => {
    const { home, root, entries, run } = newCache();
    expect(await run({ env: { STRICTCL_CACHE: '0' } })).toEqual(compiled(1));
    expect(entries()).toEqual([]);
    fs.writeFileSync(join(home, 'file'), '');
    expect(await run({ env: { XDG_CACHE_HOME: join(home, 'file') } })).toEqual(compiled(1));
    await run();
    fs.chmodSync(root, 0o777);
    expect(await run()).toEqual(compiled(1));
  });

  test.runIf(setup === 'cpu')('serves a process that may not write', async () => {
    const { run } = newCache();
    const flags = ONLY_READING;
    expect(await run({ flags })).toEqual(compiled(1));
    await run();
    expect(await run({ flags })).toEqual(cached(1));
  });

  test.runIf(setup === 'cpu')('drops the oldest entries to stay within its bounds', async () => {
    const { root, entries, run } = newCache();
    for (const folder of '0123456789abcdef') {
      fs.mkdirSync(join(root, folder), { recursive: true, mode: 0o700 });
      const old = join(root, folder, 'old');
      fs.writeFileSync(old, '');
      fs.truncateSync(old, 16 << 20);
      fs.utimesSync(old, 0, 0);
    }
    await run();
    const bytes = entries().reduce((sum, path) => sum + fs.statSync(path).size, 0);
    expect(bytes).toBeLessThanOrEqual(256 << 20);
    expect(await run()).toEqual(cached(1));
  });

  test.runIf(setup === 'cpu')('keeps nothing of a program that uses the time of its build', async () => {
    const { entries, run } = newCache();
    await run({ source: `constant char built[] = __TIME__;\n${mixer()}` });
    expect(entries()).toEqual([]);
  });
});
