/** Says in words what a host must bind to run a translated kernel. */

import type { ParameterSource, WgslKernel, WgslVariant } from '../compiler/back/wgsl/interface';
import type { KernelSignature } from '../compiler/signature';
import type { ArgumentFacts } from '../compiler/specialisation';
import { formatParameter } from './signatures';

const WORDS_PER_LINE = 8;

export function describeLayout(signature: KernelSignature, variant: WgslVariant, wgsl: WgslKernel): string[] {
  const assumptions = variant.arguments.flatMap((facts, index) => {
    const assumed = assumptionOf(facts);
    return assumed ? [`Assumes that ${signature.parameters[index]!.name} ${assumed}.`] : [];
  });
  const bindings = bindingsOf(signature, variant, wgsl).sort((a, b) => a.binding - b.binding);
  return [
    `Entry point main, in work-groups of ${variant.localSize.join(' x ')}.`,
    ...assumptions,
    ...bindings.flatMap(({ binding, usage, contents, details = [] }) => [
      `@group(0) @binding(${binding})  ${usage.padEnd(19)}  ${contents}`,
      ...details.map((line) => `    ${line}`),
    ]),
  ];
}

function assumptionOf(facts: ArgumentFacts): string | null {
  if (facts.kind === 'local') return `has ${facts.size} bytes`;
  if (facts.kind === 'sampler') return 'is unnormalised, clamps to the edge and takes the nearest pixel';
  return facts.kind === 'image' ? 'has CL_RGBA pixels of CL_FLOAT' : null;
}

interface Binding {
  readonly binding: number;
  readonly usage: string;
  readonly contents: string;
  readonly details?: readonly string[];
}

const storageUsage = (writable: boolean): string => `storage, ${writable ? 'read_write' : 'read'}`;

function bindingsOf(signature: KernelSignature, { placements }: WgslVariant, wgsl: WgslKernel): Binding[] {
  const { storage, parameters, constants, printf, spills } = wgsl;
  const bindings = storage.map(({ writable }, binding): Binding => {
    const index = placements.findIndex((place) => place?.binding === binding);
    return {
      binding,
      usage: storageUsage(writable),
      contents: formatParameter(signature.parameters[index]!),
    };
  });
  if (parameters.binding !== null && parameters.size > 0) {
    bindings.push({
      binding: parameters.binding,
      usage: 'uniform',
      contents: `${parameters.size} bytes of parameters`,
      details: parameters.fields.map(({ offset, source }) => `byte ${offset}: ${fieldOf(source, signature)}`),
    });
  }
  if (constants) {
    bindings.push({
      binding: constants.binding,
      usage: constants.uniform ? 'uniform' : storageUsage(false),
      contents: `${constants.bytes.length} bytes of constants, in hexadecimal`,
      details: hexLines(constants.bytes),
    });
  }
  if (printf !== null)
    bindings.push({ binding: printf, usage: storageUsage(true), contents: 'printf records' });
  if (spills) {
    const contents = `private variables, ${spills.itemSize} bytes for each work-item of the dispatch`;
    bindings.push({ binding: spills.binding, usage: storageUsage(true), contents });
  }
  return bindings;
}

function fieldOf(source: ParameterSource, { parameters }: KernelSignature): string {
  if (source.kind === 'constant') return `always 0x${(source.bits >>> 0).toString(16)}`;
  if (source.kind === 'launch')
    return source.value === 'workDim' ? source.value : `${source.value}[${source.dimension}]`;
  const parameter = parameters[source.index]!;
  if (source.kind === 'argument') return formatParameter(parameter);
  return `the ${source.kind === 'image' ? source.property : source.kind} of ${parameter.name}`;
}

function hexLines(bytes: Uint8Array): string[] {
  const hex = Buffer.from(bytes).toString('hex');
  const lines = hex.match(new RegExp(`.{1,${8 * WORDS_PER_LINE}}`, 'g')) ?? [];
  return lines.map((line) => line.replace(/.{8}(?=.)/g, '$& '));
}
