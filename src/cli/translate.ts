/** `strictcl translate`: the shaders that `webgpu` would run, each under a comment that says what to bind, or their intermediate form. */
import { CLError } from '../common/error';
import { type Size3, volumeOf } from '../common/size3';
import { build } from '../compiler';
import { capabilitiesOf, emitWgsl } from '../compiler/back/wgsl';
import type { WgslVariant } from '../compiler/back/wgsl/interface';
import { typicalVariant } from '../compiler/back/wgsl/typical-variant';
import type { IrKernel } from '../compiler/ir/ir';
import { printKernel } from '../compiler/ir/print';
import { PASSES, prepareKernel } from '../compiler/pipeline';
import { describeLayout } from './binding-layout';
import { openSource, parseCompilerCommand, printLog } from './compiler-input';
import { ExitStatus, UsageError } from './exit-status';
import { MAX_GROUP_SIZE, requireLaunchable } from './launchable';
import { formatSignature } from './signatures';
import { targets } from './targets';

export function translate(words: string[]): ExitStatus {
  const { values, paths, options } = parseCompilerCommand(words, {
    kernel: { type: 'string' },
    'local-size': { type: 'string' },
    emit: { type: 'string' },
    after: { type: 'string' },
  });
  if (paths.length > 1) throw new UsageError(`translate takes one file, and got ${paths.length}`);
  const localSize = values['local-size'] === undefined ? undefined : parseLocalSize(values['local-size']);
  const print = choosePrinter(values.emit ?? 'wgsl', values.after);
  const source = openSource(paths[0]!);
  if (!source) return ExitStatus.failure;
  const { result, log } = build(source, options, targets.webgpu);
  printLog(log);
  if (!result) return ExitStatus.failure;
  const kernels = chooseKernels(result.module.kernels, values.kernel);
  if (kernels.length === 0) return fail(paths[0]!, 'there is no kernel to translate');
  try {
    console.log(kernels.map((kernel) => print(kernel, variantOf(kernel, localSize))).join('\n\n'));
    return ExitStatus.success;
  } catch (error) {
    if (error instanceof CLError) return fail(paths[0]!, error.reason);
    throw error;
  }
}

function fail(path: string, problem: string): ExitStatus {
  console.error(`${path}: error: ${problem}`);
  return ExitStatus.failure;
}

function parseLocalSize(text: string): Size3 {
  if (!/^[1-9]\d*(,[1-9]\d*){0,2}$/.test(text))
    throw new UsageError(`--local-size takes one to three sizes, such as 16,16, not "${text}"`);
  const [x = 1, y = 1, z = 1] = text.split(',').map(Number);
  if (volumeOf([x, y, z]) <= MAX_GROUP_SIZE) return [x, y, z];
  throw new UsageError(
    `--local-size is ${text}, and no adapter has over ${MAX_GROUP_SIZE} work-items in a group`,
  );
}

function chooseKernels(kernels: readonly IrKernel[], wanted: string | undefined): readonly IrKernel[] {
  const chosen = kernels.filter(({ signature }) => wanted === undefined || signature.name === wanted);
  if (chosen.length > 0 || kernels.length === 0) return chosen;
  const names = kernels.map(({ signature }) => signature.name).join(', ');
  throw new UsageError(`there is no kernel "${wanted}"; the kernels are ${names}`);
}

function choosePrinter(
  form: string,
  after: string | undefined,
): (kernel: IrKernel, variant: WgslVariant) => string {
  if (form !== 'wgsl' && form !== 'ir') throw new UsageError(`--emit takes wgsl or ir, not "${form}"`);
  if (after === undefined) return form === 'wgsl' ? shaderOf : intermediateFormOf;
  if (form !== 'ir') throw new UsageError('--after needs --emit ir');
  const names = ['lower', ...new Set(PASSES.map(({ name }) => name)), 'all'];
  if (!names.includes(after))
    throw new UsageError(`--after takes one of ${names.join(', ')}, not "${after}"`);
  return (kernel, variant) => stagesOf(kernel, variant, after);
}

function variantOf(kernel: IrKernel, localSize: Size3 | undefined): WgslVariant {
  const { signature } = kernel;
  if (localSize && signature.requiredGroupSize && `${localSize}` !== `${signature.requiredGroupSize}`)
    throw new UsageError(`kernel "${signature.name}" requires --local-size ${signature.requiredGroupSize}`);
  requireLaunchable(kernel);
  return typicalVariant(kernel, localSize);
}

function intermediateFormOf(kernel: IrKernel, variant: WgslVariant): string {
  const { functions } = prepareKernel(kernel, variant, capabilitiesOf(variant));
  return `// ${formatSignature(kernel.signature)}\n\n${printKernel(functions.at(-1)!)}`;
}

function stagesOf(kernel: IrKernel, variant: WgslVariant, wanted: string): string {
  const stages: string[] = [];
  prepareKernel(kernel, variant, capabilitiesOf(variant), (pass, entry) => {
    if (wanted === pass || wanted === 'all')
      stages.push(`// ${kernel.signature.name}, after ${pass}`, printKernel(entry));
  });
  if (stages.length === 0) throw new UsageError(`-cl-opt-disable leaves out the pass ${wanted}`);
  return stages.join('\n\n');
}

function shaderOf(kernel: IrKernel, variant: WgslVariant): string {
  const { signature } = kernel;
  const wgsl = emitWgsl(kernel, variant);
  const heading = [formatSignature(signature), '', ...describeLayout(signature, variant, wgsl)];
  return `${heading.map((line) => `// ${line}`.trimEnd()).join('\n')}\n\n${wgsl.code.trimEnd()}`;
}
