/** `strictcl translate`: standard WGSL under a comment that says what to bind, the same as JSON, or the intermediate form. */
import { shaderOf } from '../api/compiler/shader';
import { formatSignature } from '../api/compiler/signatures';
import type { Assumption } from '../api/compiler/specialisation';
import * as library from '../api/compiler/translate';
import { ComputeError } from '../api/compute/errors';
import { sourceFiles } from '../backends/translating/source-file';
import { CLError } from '../common/error';
import { type Size3, volumeOf } from '../common/size3';
import { build, type Source } from '../compiler';
import { capabilitiesOf } from '../compiler/back/wgsl';
import type { IrKernel } from '../compiler/ir/ir';
import { printKernel } from '../compiler/ir/print';
import type { CompileOptions } from '../compiler/options';
import { PASSES, prepareKernel } from '../compiler/pipeline';
import { MAX_GROUP_SIZE } from '../compiler/specialisation';
import { describeLayout } from './binding-layout';
import { openSource, parseCompilerCommand, printLog } from './compiler-input';
import { ExitStatus, UsageError } from './exit-status';
import { targets } from './targets';
import { selfContained } from './types/self-contained';

type Plain = ReturnType<typeof library.plainVariant>;
type Printer = (kernel: IrKernel, plain: Plain) => string;
type Settings = library.TranslateOptions & { readonly localSize?: Size3 };

export function translate(words: string[]): ExitStatus {
  const { values, paths, options, flags } = parseCompilerCommand(words, {
    kernel: { type: 'string' },
    'local-size': { type: 'string' },
    assume: { type: 'string', multiple: true },
    'fused-fma': { type: 'boolean' },
    json: { type: 'boolean' },
    emit: { type: 'string' },
    after: { type: 'string' },
  });
  if (paths.length > 1) throw new UsageError(`translate takes one file, and got ${paths.length}`);
  if (values.json && values.emit === 'ir') throw new UsageError('--json and --emit ir exclude each other');
  const settings: Settings = {
    options: flags.join(' '),
    kernel: values.kernel,
    localSize: values['local-size'] === undefined ? undefined : parseLocalSize(values['local-size']),
    assume: values.assume && Object.fromEntries(values.assume.map(parseAssumption)),
    fusedFma: values['fused-fma'],
  };
  const print = choosePrinter(values.emit ?? 'wgsl', values.after);
  const source = openSource(paths[0]!);
  if (!source) return ExitStatus.failure;
  try {
    return values.json ? printJson(source, options, settings) : printText(source, options, settings, print);
  } catch (error) {
    if (error instanceof CLError) return fail(paths[0]!, error.reason);
    throw error instanceof ComputeError ? new UsageError(error.message) : error;
  }
}

/** The translation carries its source, so that must not depend on this machine's files. */
function printJson({ path, text }: Source, options: CompileOptions, settings: Settings): ExitStatus {
  const whole = selfContained({ path: path!, text, files: sourceFiles }, options);
  if (whole === null) return ExitStatus.failure;
  const translation = library.translate(whole, settings);
  printLog(translation.log);
  console.log(JSON.stringify(translation, null, 2));
  return translation.ok ? ExitStatus.success : ExitStatus.failure;
}

function printText(source: Source, options: CompileOptions, settings: Settings, print: Printer): ExitStatus {
  const { result, log } = build(source, options, { ...targets.webgpu, fusedFma: settings.fusedFma ?? false });
  printLog(log);
  if (!result) return ExitStatus.failure;
  if (result.module.kernels.length === 0) return fail(source.path!, 'there is no kernel to translate');
  const kernels = library.chooseKernels(result.module, settings);
  console.log(kernels.map((kernel) => print(kernel, variantOf(kernel, settings))).join('\n\n'));
  return ExitStatus.success;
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

/** A number or a sampler is JSON, and anything else the name of a format. */
function parseAssumption(text: string): [string, Assumption] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  try {
    return [name!, /^[a-z]/i.test(value ?? '') ? value : JSON.parse(value!)];
  } catch {
    throw new UsageError(`--assume takes NAME=VALUE, such as tile=4096 or image=rgba8unorm, not "${text}"`);
  }
}

function choosePrinter(form: string, after: string | undefined): Printer {
  if (form !== 'wgsl' && form !== 'ir') throw new UsageError(`--emit takes wgsl or ir, not "${form}"`);
  if (after === undefined) return form === 'wgsl' ? commentedShaderOf : intermediateFormOf;
  if (form !== 'ir') throw new UsageError('--after needs --emit ir');
  const names = ['lower', ...new Set(PASSES.map(({ name }) => name)), 'all'];
  if (!names.includes(after))
    throw new UsageError(`--after takes one of ${names.join(', ')}, not "${after}"`);
  return (kernel, plain) => stagesOf(kernel, plain, after);
}

function variantOf(kernel: IrKernel, { localSize, assume }: Settings): Plain {
  const { signature } = kernel;
  if (localSize && signature.requiredGroupSize && `${localSize}` !== `${signature.requiredGroupSize}`)
    throw new UsageError(`kernel "${signature.name}" requires --local-size ${signature.requiredGroupSize}`);
  return library.plainVariant(kernel, localSize, assume);
}

function intermediateFormOf(kernel: IrKernel, { variant }: Plain): string {
  const { functions } = prepareKernel(kernel, variant, capabilitiesOf(variant));
  return `// ${formatSignature(kernel.signature)}\n\n${printKernel(functions.at(-1)!)}`;
}

function stagesOf(kernel: IrKernel, { variant }: Plain, wanted: string): string {
  const stages: string[] = [];
  prepareKernel(kernel, variant, capabilitiesOf(variant), (pass, entry) => {
    if (wanted === pass || wanted === 'all')
      stages.push(`// ${kernel.signature.name}, after ${pass}`, printKernel(entry));
  });
  if (stages.length === 0) throw new UsageError(`-cl-opt-disable leaves out the pass ${wanted}`);
  return stages.join('\n\n');
}

function commentedShaderOf(kernel: IrKernel, { variant, assumes }: Plain): string {
  const { signature } = kernel;
  const shader = shaderOf(kernel, variant);
  const heading = [formatSignature(signature), '', ...describeLayout(signature, shader, assumes)];
  return `${heading.map((line) => `// ${line}`.trimEnd()).join('\n')}\n\n${shader.wgsl.trimEnd()}`;
}
