/** Translates one kernel, as one variant launches it, into a WGSL shader. */

import type { Capabilities } from '../../capabilities';
import type { IrKernel, Statement } from '../../ir/ir';
import { countStatements } from '../../ir/walk';
import { prepareKernel } from '../../pipeline';
import type { ResolvedKernel } from '../../specialisation';
import { writeBody, writeFunction } from './function-writer';
import { Helpers } from './helpers';
import type { WgslKernel, WgslVariant } from './interface';
import { knownFloatsIn } from './known-floats';
import { LaunchValues } from './launch-values';
import { Names } from './names';
import { unknownIntegersIn } from './nonzero';
import { Parameters } from './parameters';
import type { Shader } from './shader';
import { StoragePlan } from './storage';

const NO_UNIFORMITY_ANALYSIS = `// OpenCL allows a barrier wherever the whole group reaches it, which is more than WGSL can prove.
enable chromium_disable_uniformity_analysis;`;

export const capabilitiesOf = ({
  software,
  swiftShader,
  subGroupLanes,
  checksBounds = false,
  standard,
}: WgslVariant): Capabilities => ({
  doubles: false,
  longs: false,
  byteAccesses: false,
  builtIns: [],
  subGroupLanes,
  reportsFaults: checksBounds,
  recordsFaults: checksBounds,
  isSerial: false,
  // Dawn gives each loop that it cannot prove finite a counter.
  hasCostlyLoops: true,
  inliningBudget: software ? 40_000 : 200_000,
  maxForksInLoop: swiftShader ? 16 : null,
  needsShortContinues: true,
  needsUniformBarriers: standard,
  maxNesting: 127,
});

export function emitWgsl(kernel: IrKernel, variant: WgslVariant): WgslKernel {
  // A driver regroups relaxed math as it sees fit, so a tuned variant could give other results than the plain one.
  const specialisation = kernel.unsafeMath ? { ...variant, tuning: undefined } : variant;
  const resolved = prepareKernel(kernel, specialisation, capabilitiesOf(variant));
  const names = new Names();
  const parameters = new Parameters(kernel.signature, names);
  const launch = new LaunchValues(variant, parameters, has(resolved, 'subGroup'), resolved.coarsening);
  const storage = new StoragePlan(resolved, variant, names, parameters, launch);
  const isUnknown = unknownIntegersIn(
    resolved.functions,
    (region) => !storage.placeOf(region).storage.writable,
  );
  const shader: Shader = {
    kernel,
    variant,
    names,
    helpers: new Helpers(),
    parameters,
    launch,
    storage,
    isUnknown,
    mayBeKnown: knownFloatsIn(resolved.functions),
  };

  const functions = resolved.functions.slice(0, -1).map((fn) => writeFunction(fn, shader));
  launch.enterMain();
  const body = writeBody(resolved.functions.at(-1)!, shader);
  const exits = [launch.pastTheEnd(), variant.software && touchUniforms(shader)].filter(Boolean);
  const inputs = launch.declare();
  const block = parameters.declare(variant.immediateBytes, storage.nextBinding);
  const main = [
    `@compute @workgroup_size(${launch.groupShape.join(', ')})`,
    `fn main(${inputs.entryParameters.join(', ')}) {`,
    ...[...inputs.prologue, ...exits.map((exit) => `if ${exit} { return; }`)].map((line) => `  ${line}`),
    ...body,
    '}',
  ];
  const sections = [
    !variant.standard && (has(resolved, 'barrier') || launch.usesSubgroups) && NO_UNIFORMITY_ANALYSIS,
    launch.usesSubgroups && 'enable subgroups;',
    block.code,
    [...storage.declarations, ...inputs.variables].join('\n'),
    ...shader.helpers.code,
    ...functions,
    main.join('\n'),
  ];
  return {
    code: `${sections.filter(Boolean).join('\n\n')}\n`,
    storage: storage.bindings,
    access: kernel.signature.parameters.map((_, index) => storage.accessTo(index)),
    parameters: block.layout,
    constants: storage.constants,
    printf: storage.printf,
    spills: storage.spills,
    faults: storage.faults,
    localMemorySize: storage.localMemorySize,
    groupSize: resolved.coarsening?.groupSize ?? variant.localSize,
    sizeBound: resolved.sizeBound,
    proof: resolved.proof,
  };
}

function has({ functions }: ResolvedKernel, wanted: Statement['kind']): boolean {
  return functions.some(({ body }) => countStatements(body, ({ kind }) => kind === wanted) > 0);
}

/**
 * A condition that never holds. lavapipe finds a uniform buffer's address where it is first read. If that is in a loop
 * which it enters with no work-item active, a later read finds null and crashes the process.
 */
function touchUniforms({ parameters, storage }: Shader): string {
  const zero = parameters.opaqueBits(0, 'u32');
  // A test against 0 would teach the driver the value that the float guards hide from it.
  return `${storage.constants?.uniform ? `(constants[0].x & ${zero})` : zero} == 1u`;
}
