/** `strictcl translate`: the shaders that `webgpu` would run, each under a comment that says what to bind. */
import { CLError } from '../common/error';
import { type Size3, volumeOf } from '../common/size3';
import { build } from '../compiler';
import { emitWgsl } from '../compiler/back/wgsl';
import { typicalVariant } from '../compiler/back/wgsl/typical-variant';
import type { IrKernel } from '../compiler/ir/ir';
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
  });
  if (paths.length > 1) throw new UsageError(`translate takes one file, and got ${paths.length}`);
  const localSize = values['local-size'] === undefined ? undefined : parseLocalSize(values['local-size']);
  const source = openSource(paths[0]!);
  if (!source) return ExitStatus.failure;
  const { result, log } = build(source, options, targets.webgpu);
  printLog(log);
  if (!result) return ExitStatus.failure;
  const kernels = chooseKernels(result.module.kernels, values.kernel);
  if (kernels.length === 0) return fail(paths[0]!, 'there is no kernel to translate');
  try {
    console.log(kernels.map((kernel) => shaderOf(kernel, localSize)).join('\n\n'));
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

function shaderOf(kernel: IrKernel, localSize: Size3 | undefined): string {
  const { signature } = kernel;
  if (localSize && signature.requiredGroupSize && `${localSize}` !== `${signature.requiredGroupSize}`)
    throw new UsageError(`kernel "${signature.name}" requires --local-size ${signature.requiredGroupSize}`);
  requireLaunchable(kernel);
  const variant = typicalVariant(kernel, localSize);
  const wgsl = emitWgsl(kernel, variant);
  const heading = [formatSignature(signature), '', ...describeLayout(signature, variant, wgsl)];
  return `${heading.map((line) => `// ${line}`.trimEnd()).join('\n')}\n\n${wgsl.code.trimEnd()}`;
}
