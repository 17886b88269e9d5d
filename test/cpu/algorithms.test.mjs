// The kernels that a GPU gets, under every check. Few groups make each walk through several tiles.
import { Context } from 'strictcl/compute';
import { test } from 'vitest';
import { casesFor, checkProperty, layouts, PARALLEL } from '../support/algorithms.mjs';

process.env.STRICTCL_CHECK = 'all';
const context = new Context();
layouts.set(context.device, { ...PARALLEL, mostGroups: 2 });

test.each(casesFor(4))("a GPU's %s has no race, for %s", (name, type) =>
  checkProperty(context, name, type, [0, 1, 2819]),
);
