/** Translates a kernel to JavaScript that checks each of its memory accesses. */

import type { Capabilities } from '../../capabilities';
import type { IrFunction, IrKernel } from '../../ir/ir';
import { prepareKernel } from '../../pipeline';
import { readCode } from './accesses';
import { FunctionEmitter, WORK_ITEM } from './function';
import { helpers } from './helpers';
import {
  INPUT_SIZE,
  type JsInstance,
  type JsKernel,
  type JsMemory,
  type JsRuntime,
  type JsVariant,
  MAX_GROUP_SIZE,
} from './interface';
import { ResumableEmitter } from './resumable';
import { Tables } from './tables';

export const CAPABILITIES: Capabilities = {
  doubles: true,
  // V8 keeps pairs of words in registers, where it would allocate a BigInt.
  longs: false,
  byteAccesses: true,
  builtIns: [],
  subGroupLanes: 0,
  reportsFaults: true,
  isSerial: true,
  hasCostlyLoops: false,
  inliningBudget: null,
  maxForksInLoop: null,
  maxNesting: null,
};

export function emitJs(kernel: IrKernel, variant: JsVariant): JsKernel {
  const { functions, constants, sizeBound } = prepareKernel(kernel, variant, CAPABILITIES);
  const tables = new Tables(kernel, variant, functions);
  const bodies = functions.map((fn) => {
    const pauses = tables.pauses.get(fn);
    return (pauses ? new ResumableEmitter(fn, tables, pauses) : new FunctionEmitter(fn, tables)).emit();
  });
  const results = functions.reduce((most, fn) => Math.max(most, fn.results.length), 0);
  const code = [
    "'use strict';",
    'const { imul, fround } = Math;',
    `const { ${Object.keys(helpers).join(', ')} } = helpers;`,
    `const intResults = new Int32Array(${results}), floatResults = new Float64Array(${results});`,
    ...bodies,
    setter('bind(memories, inputs)', launchVariables(tables)),
    setter('enterGroup(group)', groupVariables()),
    frames(tables),
    runRound(functions.at(-1)!, tables),
    'return { bind, reset, enterGroup, runRound };',
  ].join('\n');
  return {
    code,
    constants,
    regions: tables.regions.items,
    sites: tables.sites,
    locations: tables.locations.items,
    inputs: tables.inputs.items.map(({ source }) => source),
    hasBarriers: tables.hasBarriers,
    sizeBound,
  };
}

export function instantiate<Memory extends JsMemory>(
  kernel: JsKernel,
  runtime: JsRuntime<Memory>,
): JsInstance {
  return new Function('runtime', 'helpers', kernel.code)(runtime, helpers);
}

type Variables = readonly (readonly [name: string, value: string])[];

/** Variables outside the functions let one instance, and the machine code that V8 made of it, serve every launch. */
function setter(header: string, variables: Variables): string {
  return [
    ...variables.map(([name]) => `var ${name};`),
    `function ${header} {`,
    ...variables.map(([name, value]) => `${name} = ${value};`),
    '}',
  ].join('\n');
}

function launchVariables({ regions, inputs }: Tables): Variables {
  return [
    ...regions.items.flatMap((_, slot) => [
      [`memory${slot}`, `memories[${slot}]`] as const,
      ...['view', 'readable', 'writable'].map((field) => [field + slot, `memory${slot}.${field}`] as const),
    ]),
    ...inputs.items.map(
      ({ type }, index) => [`p${index}`, readCode('inputs', String(index * INPUT_SIZE), type)] as const,
    ),
  ];
}

function groupVariables(): Variables {
  return ['groupId', 'localSize', 'firstId'].flatMap((name, row) =>
    [0, 1, 2].map((dimension) => [name + dimension, `group[${3 * row + dimension}]`] as const),
  );
}

function frames({ frame }: Tables): string {
  return [
    `const INTS_PER_ITEM = ${frame.ints}, FLOATS_PER_ITEM = ${frame.floats};`,
    `const intFrames = new Int32Array(${MAX_GROUP_SIZE * frame.ints});`,
    `const floatFrames = new Float64Array(${MAX_GROUP_SIZE * frame.floats});`,
    'function reset(groupSize) { intFrames.fill(0, 0, groupSize * INTS_PER_ITEM); }',
  ].join('\n');
}

function runRound(entry: IrFunction, tables: Tables): string {
  return [
    'function runRound(stops) {',
    'let item = 0;',
    ...[2, 1, 0].map((d) => `for (let localId${d} = 0; localId${d} < localSize${d}; localId${d}++)`),
    `{ ${tables.hasBarriers ? 'stops[item] = ' : ''}${tables.nameOf(entry)}(${WORK_ITEM}, 0); item++; }`,
    '}',
  ].join('\n');
}
