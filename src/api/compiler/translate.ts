import { CLError } from '../../common/error';
import { type Size3, volumeOf } from '../../common/size3';
import { build, type Compilation, type LinkedProgram } from '../../compiler';
import type { WgslVariant } from '../../compiler/back/wgsl/interface';
import { spillSize } from '../../compiler/back/wgsl/spills';
import { typicalVariant } from '../../compiler/back/wgsl/typical-variant';
import type * as compiler from '../../compiler/diagnostics';
import { digest } from '../../compiler/embedded';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { RefusalAt, renderLog } from '../../compiler/log';
import { parseCompileOptions } from '../../compiler/options';
import { describeKernel } from '../../compiler/pipeline';
import { positionOf } from '../../compiler/position';
import { declaredSignature } from '../../compiler/signature';
import { type KernelFacts, MAX_GROUP_SIZE } from '../../compiler/specialisation';
import { isRecord } from '../../frontend/decode/is-record';
import { mismatch, requireCounts, requireOptions, requireRecord } from '../compute/checks';
import { refusal, withComputeErrors } from '../compute/errors';
import { headerFiles } from './headers';
import { requireLaunchable } from './launchable';
import { shaderOf, standardVariant, wordsOf } from './shader';
import { formatSignature } from './signatures';
import { type Assumption, DEFAULT_ASSUMPTIONS, factsOf, keyOf } from './specialisation';
import { standardTarget } from './target';
import type { Diagnostic, Signature, TranslatedKernel, Translation } from './translation';

/** OpenCL C, or the default export of a module from `strictcl types`. */
export type Source = string | { readonly text: string; readonly options: string };

export interface TranslateOptions {
  /** As for `clBuildProgram`, such as `-D N=4 -cl-std=CL3.0`. */
  readonly options?: string;
  /** The source's own name, for diagnostics. `#include "..."` looks beside it. */
  readonly path?: string;
  /** The text of each file that may be included, by its path. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Only this kernel. */
  readonly kernel?: string;
  /** For kernels without `reqd_work_group_size`. The default is 64. */
  readonly localSize?: number | readonly number[];
  /** By the parameter's name. The defaults are 1,024 bytes, `rgba32float` and `{}`. */
  readonly assume?: Readonly<Record<string, Assumption>>;
  /** Whether the adapter's `fma` is known to round once, as on GPUs. If not, OpenCL's is built from integers. */
  readonly fusedFma?: boolean;
}

/** Saves a second build, when a translation is launched where it was made. */
const modules = new WeakMap<Translation['origin'], IrModule>();

/** Faults in the source are diagnostics. Only a wrong option throws. */
export function translate(source: Source, options: TranslateOptions = {}): Translation {
  const origin = originOf(source, options);
  const { assume } = origin.options;
  const localSize = localSizeOf(origin.options);
  const built = buildOrigin(origin);
  const diagnostics = [...built.diagnostics];
  const module = built.result?.module;

  const attempt = (kernel: IrKernel, size = localSize): TranslatedKernel[] => {
    try {
      return [translateKernel(kernel, size, assume)];
    } catch (error) {
      if (!(error instanceof CLError)) throw error;
      const { problem, location } =
        error instanceof RefusalAt ? error : { problem: error.reason, location: null };
      diagnostics.push({ severity: 'error', message: problem, location });
      return [];
    }
  };
  if (module) modules.set(origin, module);
  const kernels = module ? chooseKernels(module, origin.options).flatMap((kernel) => attempt(kernel)) : [];
  const globals = module?.globals ?? null;
  const [initialiser = null] = globals?.initialiser ? attempt(globals.initialiser, [1, 1, 1]) : [];
  return {
    ok: diagnostics.every(({ severity }) => severity !== 'error'),
    log: renderLog(diagnostics),
    diagnostics: diagnostics.map(plainDiagnostic),
    signatures: module?.kernels.map(plainSignature) ?? [],
    kernels,
    globals: globals && { words: wordsOf(globals.bytes), initialiser },
    origin,
  };
}

/** @internal For a translation that is `ok`, and of this compiler. */
export function moduleOf({ origin }: Translation): IrModule {
  if (!modules.has(origin)) modules.set(origin, buildOrigin(origin).result!.module);
  return modules.get(origin)!;
}

/** A copy, which later changes to the user's objects do not reach. */
function originOf(source: Source, given: TranslateOptions): Translation['origin'] {
  requireOptions(given, 'the options object', [
    'options',
    'path',
    'headers',
    'kernel',
    'localSize',
    'assume',
    'fusedFma',
  ]);
  const { text, options: own } = typeof source === 'string' ? { text: source, options: '' } : (source ?? {});
  if (typeof text !== 'string' || typeof own !== 'string')
    throw mismatch('source', 'a string, or a module from strictcl types', source);
  const { options = '', path = '', kernel = '', headers = {}, assume = {}, fusedFma = false } = given;
  requireRecord(headers, 'headers');
  requireRecord(assume, 'assume');
  const texts = Object.entries(headers).map(([name, value]) => [`headers["${name}"]`, value]);
  for (const [name, value] of [...Object.entries({ options, path, kernel }), ...texts])
    if (typeof value !== 'string') throw mismatch(name!, 'a string', value);
  if (typeof fusedFma !== 'boolean') throw mismatch('fusedFma', 'a boolean', fusedFma);
  localSizeOf(given);
  for (const [name, value] of Object.entries(assume)) {
    const kind = typeof value === 'number' ? 'local' : typeof value === 'string' ? 'image' : 'sampler';
    if (kind === 'sampler' && !isRecord(value))
      throw mismatch(`assume.${name}`, 'a number of bytes, the name of a format or a sampler', value);
    factsOf(kind, value, `assume.${name}`);
  }
  return { compiler: digest, text, options: copyOf({ ...given, options: `${own} ${options}`.trim() }) };
}

function buildOrigin({ text, options }: Translation['origin']): Compilation<LinkedProgram> {
  const parsed = withComputeErrors(() => parseCompileOptions(options.options ?? '', 'build'));
  const source = { text, path: options.path, files: headerFiles(options.headers ?? {}) };
  return build(source, parsed, standardTarget(options.fusedFma ?? false));
}

function localSizeOf({ localSize }: TranslateOptions): Size3 | undefined {
  if (localSize === undefined) return undefined;
  const [x = 1, y = 1, z = 1] = requireCounts([localSize].flat(), 'localSize', 1, 3);
  const items = volumeOf([x, y, z]);
  if (items >= 1 && items <= MAX_GROUP_SIZE) return [x, y, z];
  throw refusal(`localSize has ${items} work-items, but a group has 1 to ${MAX_GROUP_SIZE}`);
}

/** @internal */
export function chooseKernels(
  { kernels }: IrModule,
  { kernel: wanted, assume = {} }: TranslateOptions,
): readonly IrKernel[] {
  const chosen = kernels.filter(({ signature }) => wanted === undefined || signature.name === wanted);
  if (wanted !== undefined && chosen.length === 0)
    throw noSuchKernel(
      wanted,
      kernels.map(({ signature }) => signature.name),
    );
  const names = kernels.flatMap(({ signature }) =>
    signature.parameters.flatMap(({ kind, name }) => (kind in DEFAULT_ASSUMPTIONS ? [name] : [])),
  );
  const stray = Object.keys(assume).find((name) => !names.includes(name));
  if (stray === undefined) return chosen;
  throw refusal(`assume has "${stray}", but no kernel has a local, image or sampler parameter of that name`);
}

/** @internal */
export function noSuchKernel(name: unknown, names: readonly string[]): Error {
  const others = names.length > 0 ? `the kernels are ${names.join(', ')}` : 'there are none';
  return refusal(`there is no kernel "${String(name)}"; ${others}`, 'CL_INVALID_KERNEL_NAME');
}

/** @internal The plainest launch: whole groups, no offsets and no arguments that share a buffer. */
export function plainVariant(
  kernel: IrKernel,
  localSize: Size3 | undefined,
  assume: NonNullable<TranslateOptions['assume']> = {},
): { variant: WgslVariant; facts: KernelFacts; assumes: TranslatedKernel['assumes'] } {
  const { parameters } = kernel.signature;
  const assumed = parameters.map(({ kind, name }) =>
    kind in DEFAULT_ASSUMPTIONS && Object.hasOwn(assume, name) ? assume[name] : DEFAULT_ASSUMPTIONS[kind],
  );
  const facts = describeKernel(kernel);
  const variant = standardVariant(facts, {
    ...typicalVariant(kernel, localSize, facts),
    arguments: parameters.map(({ kind, name }, index) => factsOf(kind, assumed[index], `assume.${name}`)),
  });
  const bytes = variant.arguments.reduce((sum, each) => sum + (each.kind === 'local' ? each.size : 0), 0);
  requireLaunchable(kernel, facts.localMemorySize + bytes);
  const entries = assumed.flatMap((each, index) =>
    each === undefined ? [] : [[parameters[index]!.name, each]],
  );
  return { variant, facts, assumes: Object.fromEntries(entries) };
}

function translateKernel(
  kernel: IrKernel,
  localSize: Size3 | undefined,
  assume: TranslateOptions['assume'],
): TranslatedKernel {
  const { variant, facts, assumes } = plainVariant(kernel, localSize, assume);
  const { access, observesGroups, usesPrintf } = facts;
  return {
    name: kernel.signature.name,
    ...shaderOf(kernel, variant),
    assumes,
    planning: {
      access,
      observesGroups,
      usesPrintf,
      spillSize: spillSize(variant.spills),
      shape: keyOf(variant),
    },
  };
}

/** Without the fields that are undefined. */
const copyOf = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

function plainSignature({ signature }: IrKernel): Signature {
  return {
    declaration: formatSignature(signature),
    ...copyOf(declaredSignature(signature)),
  };
}

function plainDiagnostic({ severity, message, location }: compiler.Diagnostic): Diagnostic {
  return { severity, message, location: location && { file: location.file.name, ...positionOf(location) } };
}
