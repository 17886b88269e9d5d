import assert from 'node:assert/strict';

/** How many figures each test prints. The other compute tests are left out: they are as slow, and add no call. */
const FIGURES = { 'kernel-latency': 1, 'transfer-bandwidth': 8, 'global-bandwidth': 5, 'compute-sp': 5 };

async function checkTest({ run, device }, test) {
  const { stdout } = await run(['clpeak', '--platform', '0', '--device', '0', `--${test}`]);
  assert.ok(stdout.includes(`Device: ${device.DEVICE_NAME}`), 'It ran on another device.');
  // clpeak ends with status 0 after an error, and only leaves figures out.
  const [, results = ''] = stdout.split(/Clock frequency.*/);
  const figures = [...results.matchAll(/ : (\S+)/g)].map(([, figure]) => Number(figure));
  assert.equal(figures.length, FIGURES[test], `There are ${figures.length} figures, not ${FIGURES[test]}.`);
  assert.ok(
    figures.every((figure) => figure > 0 && Number.isFinite(figure)),
    `Not every figure is positive and finite: ${figures.join(', ')}.`,
  );
}

export const clpeak = {
  name: 'clpeak',
  title: 'clpeak',
  packages: ['clpeak'],
  checked: 'Launch latency, transfers, global memory and `float` arithmetic give positive, finite figures',
  checks: (workspace) =>
    Object.fromEntries(Object.keys(FIGURES).map((test) => [test, () => checkTest(workspace, test)])),
};
