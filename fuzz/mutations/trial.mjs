// Makes the mutant of a seed, and takes it as far through the compiler as it goes.
import { createRequire } from 'node:module';
import { Chance } from '../../harness/chance.mjs';
import { mutateBinary } from './mutate-binary.mjs';
import { mutateOptions, mutateSource } from './mutate-text.mjs';
import { originalOptions, originals } from './originals.mjs';

const require = createRequire(import.meta.url);
const { buildTranslated } = require('../../dist/backends/translating/program');
const { requireLaunchable } = require('../../dist/api/compiler/launchable');
const { targets } = require('../../dist/cli/targets');
const { CLError } = require('../../dist/common/error');
const { emitWasm } = require('../../dist/compiler/back/wasm');
const { emitWgsl } = require('../../dist/compiler/back/wgsl');
const { typicalVariant } = require('../../dist/compiler/back/wgsl/typical-variant');

const binaries = new Map();

function binaryOf(original) {
  if (!binaries.has(original)) {
    const job = { step: 'build', options: originalOptions, input: { kind: 'source', text: original.text } };
    binaries.set(original, buildTranslated(job, targets.webgpu).program.binary());
  }
  return binaries.get(original);
}

/** `kind` says what was mutated; `options` and `input` are those of a build. */
export function mutantOf(seed) {
  const chance = new Chance(seed);
  const original = chance.pick(originals);
  const device = chance.pick(['webgpu', 'webgpu', 'cpu']);
  const mutate = (step, text) =>
    Array.from({ length: chance.pick([1, 1, 1, 2, 3]) }).reduce((before) => step(chance, before), text);
  const kind = chance.pick(['options', 'binary', ...Array(6).fill('source')]);
  const options = originalOptions + (chance.oneIn(4) ? ' -cl-std=CL3.0' : '');
  const text = kind === 'source' ? mutate(mutateSource, original.text) : original.text;
  return {
    kind,
    origin: original.name,
    device,
    options: kind === 'options' ? mutate(mutateOptions, options) : options,
    input:
      kind === 'binary'
        ? { kind, bytes: mutateBinary(chance, binaryOf(original)) }
        : { kind: 'source', text },
  };
}

/** Returns 'built' or 'refused', and adds the WGSL to `shaders`. Any exception is a fault of the compiler. */
export function attempt(mutant, shaders = []) {
  try {
    return buildAndEmit(mutant, shaders);
  } catch (error) {
    if (error instanceof CLError) return 'refused';
    throw error;
  }
}

function buildAndEmit({ device, options, input }, shaders) {
  const { program, log } = buildTranslated(
    { step: 'build', options, input },
    targets[device],
    (kernel) => kernel.ir,
  );
  if (log.includes('internal compiler error')) throw new Error(log);
  if (!program && !log.includes('error: ')) throw new Error(`the build failed without an error:\n${log}`);
  if (!program) return 'refused';
  for (const signature of program.kernels) {
    const kernel = program.createKernel(signature);
    requireLaunchable(kernel);
    const variant = typicalVariant(kernel);
    if (device === 'webgpu') shaders.push(emitWgsl(kernel, variant).code);
    else checkWasm(kernel, variant);
  }
  return 'built';
}

/** V8 validates the module without running it. */
function checkWasm(kernel, variant) {
  new WebAssembly.Module(emitWasm(kernel, { ...variant, localSize: null, rows: 'ragged' }).bytes);
}

export function trial(seed, shaders) {
  const mutant = mutantOf(seed);
  try {
    return { seed, kind: mutant.kind, outcome: attempt(mutant, shaders) };
  } catch (error) {
    return { seed, kind: mutant.kind, outcome: 'failed', fault: error.stack };
  }
}
