import { createRequire } from 'node:module';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { planBindings } = require('../../dist/backends/webgpu/launch/bindings');
const { planRange } = require('../../dist/backends/webgpu/launch/range');
const { Pipelines } = require('../../dist/backends/webgpu/pipelines');

const triple = (max) => fc.tuple(...max.map((most) => fc.integer({ min: 1, max: most })));
const volumeOf = ([x, y, z]) => x * y * z;

describe('planRange', () => {
  const limits = { maxGroupSize: 128, maxGroupExtent: [128, 128, 4], maxGroupsPerDimension: 3 };
  const offset = [0, 0, 0];

  /** Every position in a box, as three numbers. */
  const within = ([x, y, z]) =>
    Array.from({ length: x * y * z }, (_, i) => [i % x, Math.floor(i / x) % y, Math.floor(i / (x * y))]);

  test('covers each work-item once, within the limits', () => {
    const range = fc.record({ global: triple([40, 9, 6]), local: fc.option(triple([8, 4, 4])) });
    const property = fc.property(range, fc.boolean(), ({ global, local }, observesGroups) => {
      const plan = planRange({ global, local, offset }, observesGroups, limits);
      const items = plan.dispatches.flatMap(({ localSize, firstGroup, groups }) =>
        within(groups).flatMap((group) =>
          within(localSize).map((id) =>
            id.map((at, d) => (firstGroup[d] + group[d]) * plan.enqueuedLocalSize[d] + at),
          ),
        ),
      );
      const running = plan.padded ? items.filter((id) => id.every((at, d) => at < global[d])) : items;
      expect(running.map(String).sort().join(' ')).toBe(within(global).map(String).sort().join(' '));
      for (const { localSize, groups } of plan.dispatches) {
        expect(volumeOf(localSize) <= 128 && localSize[2] <= 4 && Math.max(...groups) <= 3).toBe(true);
      }
      if (observesGroups)
        expect([plan.padded, plan.enqueuedLocalSize]).toEqual([false, local ?? plan.dispatches[0].localSize]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([
    [[1_000_003, 1, 1], false, [256, 1, 1]],
    [[1920, 1080, 1], false, [32, 8, 1]],
    [[1, 1_000_003, 1], false, [1, 256, 1]],
    [[1_000_000, 1, 1], true, [160, 1, 1]],
    [[1920, 1080, 1], true, [32, 8, 1]],
  ])('gives %j (observed: %s) groups of %j', (global, observed, expected) => {
    const roomy = { maxGroupSize: 1024, maxGroupExtent: [1024, 1024, 64], maxGroupsPerDimension: 65535 };
    expect(planRange({ global, local: null, offset }, observed, roomy).enqueuedLocalSize).toEqual(expected);
  });
});

describe('planBindings', () => {
  const whole = (buffer, size) => ({ buffer, offset: 0, size });

  test('packs the smallest buffers, in as many packs as their sizes need', () => {
    const memories = [1024, 400, 400, 400, 400].map((size, i) => whole(i, size));
    const plan = planBindings(memories, Array(5).fill('write'), 3, 1024);
    expect(plan.direct.map(({ buffer }) => buffer)).toEqual([0]);
    expect(plan.places.map(({ binding, offset }) => [binding, offset])).toEqual([
      [0, 0],
      [1, 0],
      [1, 400],
      [2, 0],
      [2, 400],
    ]);
  });

  test('refuses buffers that cannot be packed, and ignores those that the kernel does not touch', () => {
    const memories = [0, 1, 2].map((i) => whole(i, 1024));
    expect(() => planBindings(memories, ['read', 'read', 'write'], 2, 1024)).toThrow(/uses 3 buffers/);
    expect(planBindings(memories, ['read', 'none', 'write'], 2, 1024).places[1]).toBeNull();
  });
});

test('the pipeline cache compiles equal code once, and evicts what was used longest ago', () => {
  const live = new Set();
  const pipelines = new Pipelines(
    { listeners: {} },
    {
      createPipeline: (id) => live.add(id),
      destroyPipeline: (id) => live.delete(id),
    },
  );
  const get = (code) =>
    pipelines.get({ code, storage: [], parameters: { binding: null, size: 0 }, constants: null }, false);
  const [busy, forgotten] = [get('busy'), get('forgotten')];
  for (let i = 0; i < 600; i++) {
    get(String(i));
    expect(pipelines.markUsed(busy)).toBe(true);
  }
  expect(get('busy')).toBe(busy);
  expect([pipelines.markUsed(forgotten), live.has(forgotten.id), live.size]).toEqual([false, false, 512]);
});
