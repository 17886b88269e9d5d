/** Translates a kernel to a WebAssembly module that runs its work-groups. */
import { roundUp } from '../../../common/size3';
import { acrossGroup, Divergence, type Sources } from '../../analysis/divergence';
import { Liveness } from '../../analysis/liveness';
import { CONSECUTIVE } from '../../analysis/shapes';
import { costOf } from '../../analysis/size';
import { ANY_TARGET, type Capabilities } from '../../capabilities';
import type { IrKernel } from '../../ir/ir';
import { blocksOf, reachableFrom } from '../../ir/walk';
import { prepareKernel } from '../../pipeline';
import type { ResolvedKernel } from '../../specialisation';
import { encodeModule, type WasmFunction } from './encode';
import { EntryWriter } from './entry-writer';
import { FunctionWriter } from './function-writer';
import { writeRunGroups } from './groups';
import { Fixed, PAGE_SIZE, type WasmKernel, type WasmVariant } from './interface';
import { interleavePrivateMemory, isLane } from './interleave';
import { lanesFor } from './lane-choice';
import { edgesIn, jointStatements } from './stretches';
import { IMPORTS, Tables } from './tables';

export const CAPABILITIES: Capabilities = { ...ANY_TARGET, isSerial: true };

const ACROSS_LANES: Sources = {
  shapeOf(expr) {
    const isId = expr.kind === 'launch' && (expr.value === 'localId' || expr.value === 'globalId');
    return (isId && expr.dimension === 0) || isLane(expr) ? CONSECUTIVE : undefined;
  },
  sharesLoads: true,
};

export const emitWasm = (kernel: IrKernel, variant: WasmVariant): WasmKernel =>
  writeModule(prepareKernel(kernel, variant, CAPABILITIES), variant);

export function writeModule(resolved: ResolvedKernel, variant: WasmVariant): WasmKernel {
  const { kernel } = resolved;
  const lanes = lanesFor(resolved.functions, kernel, variant);
  const given = resolved.functions.at(-1)!;
  const entry = lanes > 1 ? interleavePrivateMemory(given) : given;
  const functions = reachableFrom(entry);

  const joint = jointStatements(entry.body);
  const edges = new Set(
    [entry.body, ...[...joint].flatMap(blocksOf)].flatMap((block) => edgesIn(block, joint)),
  );
  const liveness = new Liveness(functions, (statement) => edges.has(statement));
  const among = (sources: Sources | false) =>
    new Divergence(functions, sources ? { sources, liveness } : null);
  const inGroup = among(joint.size > 0 && acrossGroup(variant));
  const tables = new Tables(kernel, variant, lanes, liveness, among(lanes > 1 && ACROSS_LANES));

  const written: WasmFunction[] = [];
  for (const fn of functions) {
    const writer =
      fn === entry ? new EntryWriter(fn, tables, joint, inGroup) : new FunctionWriter(fn, tables);
    const { needs, ...code } = writer.write();
    tables.callees.set(fn, { index: Object.keys(IMPORTS).length + written.push(code) - 1, needs });
  }
  written.push(writeRunGroups(tables, tables.callees.get(entry)!.index));

  return {
    bytes: encodeModule(IMPORTS, written, Fixed.end / PAGE_SIZE),
    lanes,
    regions: tables.regions.items,
    constants: resolved.constants,
    sites: tables.sites,
    notices: tables.notices,
    locations: tables.locations.items,
    inputs: tables.inputs.items,
    vectors: tables.vectorBytes,
    offsets: tables.offsets,
    scratchSize: tables.scratchSize,
    frameSize: roundUp(tables.frameSize, 16),
    hasBarriers: joint.size > 0,
    stops: resolved.stops,
    cost: costOf(entry),
    sizeBound: resolved.sizeBound,
    proof: resolved.proof,
  };
}
