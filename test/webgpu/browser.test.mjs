import { expect, test } from 'vitest';
import { hasBrowser, openPage } from '../support/browser.mjs';

const isWanted =
  process.env.STRICTCL_TEST_SETUP === 'swiftshader' && (hasBrowser || process.env.STRICTCL_REQUIRE_BACKENDS);

test.runIf(isWanted)('the example page draws its kernel in Chromium, and then shows an error', async () => {
  const evaluate = await openPage('/examples/browser.html', ['/dist/api/compiler/browser.mjs']);
  const shown = (timeout) =>
    expect.poll(() => evaluate("document.getElementById('log')?.textContent"), { timeout });
  await shown(100_000).toBeTruthy();
  await shown().toBe('Drawn.');

  const y = 100;
  const row = await evaluate(`[...picture.getContext('2d').getImageData(0, ${y}, 256, 1).data]`);
  const expected = Array.from({ length: 256 }, (_, x) => {
    const wave = Math.cos(Math.hypot(x - 90, y - 110) / 4) + Math.cos(Math.hypot(x - 170, y - 150) / 4);
    return [60 + 30 * wave, 130 + 50 * wave, 190 + 30 * wave, 255];
  }).flat();
  expect(Math.max(...expected.map((value, at) => Math.abs(value - row[at])))).toBeLessThan(0.51);

  await evaluate(
    "source.value = source.value.replace('wave *', 'ripple *'); source.dispatchEvent(new Event('input'))",
  );
  await shown(100_000).toMatch(/^draw\.cl:7:\d+: error: use of undeclared identifier 'ripple'/);
});
