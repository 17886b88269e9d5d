// Runs before each test file. Saves its coverage, and adds the outcomes of its calls to the file STRICTCL_OUTCOMES.
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { takeCoverage } from 'node:v8';
import { afterAll } from 'vitest';

const wrappers = createRequire(import.meta.url)('../../dist/frontend/public-call');
const outcomes = new Set();

const recording = (convention) => ({
  ...convention,
  result(value, entryPoint) {
    outcomes.add(`${entryPoint} CL_SUCCESS\n`);
    return convention.result(value, entryPoint);
  },
  refusal(error, entryPoint, args) {
    outcomes.add(`${entryPoint} ${error.codeName}\n`);
    return convention.refusal(error, entryPoint, args);
  },
});

const { publicCall, publicCalls } = wrappers;
wrappers.publicCall = (name, implementation, convention) =>
  publicCall(name, implementation, recording(convention));
wrappers.publicCalls = (implementations, convention) => publicCalls(implementations, recording(convention));

afterAll(() => {
  // vitest ends its processes before Node would write their coverage.
  takeCoverage();
  if (process.env.STRICTCL_OUTCOMES) appendFileSync(process.env.STRICTCL_OUTCOMES, [...outcomes].join(''));
});
