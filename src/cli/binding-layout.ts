/** Says in words what a host must bind to run a translated kernel. */
import { formatParameter } from '../api/compiler/signatures';
import type { Binding, Shader, TranslatedKernel } from '../api/compiler/translation';
import type { ParameterSource } from '../compiler/back/wgsl/interface';
import type { KernelSignature } from '../compiler/signature';

const WORDS_PER_LINE = 8;

const usages = { storage: 'storage, read_write', 'read-only-storage': 'storage, read', uniform: 'uniform' };

export function describeLayout(
  signature: KernelSignature,
  shader: Shader,
  assumes: TranslatedKernel['assumes'],
): string[] {
  return [
    `Entry point main, in work-groups of ${shader.localSize.join(' x ')}.`,
    ...Object.entries(assumes).map(([name, value]) => `Assumes that ${name} ${assumptionOf(value)}.`),
    ...Object.entries(shader.requiredLimits).map(([name, value]) => `Needs a ${name} of ${value}.`),
    ...shader.bindings.flatMap((binding) => {
      const [contents, ...details] = contentsOf(binding, signature, shader);
      return [
        `@group(0) @binding(${binding.binding})  ${usages[binding.type].padEnd(19)}  ${contents}`,
        ...details.map((line) => `    ${line}`),
      ];
    }),
  ];
}

function assumptionOf(value: TranslatedKernel['assumes'][string]): string {
  if (typeof value === 'number') return `has ${value} bytes`;
  return typeof value === 'string' ? `has ${value} pixels` : `is ${JSON.stringify(value)}`;
}

function contentsOf(binding: Binding, signature: KernelSignature, { parameterBlock }: Shader): string[] {
  switch (binding.holds) {
    case 'argument':
      return [formatParameter(signature.parameters[binding.index]!)];
    case 'globals':
      return [formatParameter(signature.parameters.at(-1)!)];
    case 'parameters':
      return [
        `${parameterBlock.size} bytes of parameters`,
        ...parameterBlock.fields.map(({ offset, source }) => `byte ${offset}: ${fieldOf(source, signature)}`),
      ];
    case 'constants':
      return [`${4 * binding.words.length} bytes of constants, in hexadecimal`, ...hexLines(binding.words)];
    case 'printf':
      return ['printf records'];
    case 'scratch':
      return [`private variables, ${binding.bytesPerItem} bytes for each work-item of the dispatch`];
  }
}

function fieldOf(source: ParameterSource, { parameters }: KernelSignature): string {
  if (source.kind === 'constant') return `always 0x${(source.bits >>> 0).toString(16)}`;
  if (source.kind === 'launch')
    return source.value === 'workDim' ? source.value : `${source.value}[${source.dimension}]`;
  const parameter = parameters[source.index]!;
  if (source.kind === 'argument') return formatParameter(parameter);
  return `the ${source.kind === 'image' ? source.property : source.kind} of ${parameter.name}`;
}

function hexLines(words: readonly number[]): string[] {
  const hex = Buffer.from(Uint32Array.from(words).buffer).toString('hex');
  const lines = hex.match(new RegExp(`.{1,${8 * WORDS_PER_LINE}}`, 'g')) ?? [];
  return lines.map((line) => line.replace(/.{8}(?=.)/g, '$& '));
}
