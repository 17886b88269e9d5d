import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import * as cl from 'strictcl';
import { runJob } from './job.cjs';

const require = createRequire(import.meta.url);
const entries = Object.keys(require('strictcl/package.json').exports).filter(
  (path) => !path.endsWith('.json'),
);
for (const entry of entries) {
  const name = `strictcl${entry.slice(1)}`;
  const { default: whole, ...named } = await import(name);
  assert.equal(whole, require(name));
  assert.deepEqual(named, { ...whole });
}
console.log(await runJob(cl));
