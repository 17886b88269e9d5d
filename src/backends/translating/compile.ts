/** Runs the compiler on a recipe or an order. A process whose kernels are all in the cache never loads it. */
import { build, type Compilation, type LinkedProgram, link } from '../../compiler';
import { inlinedSize } from '../../compiler/analysis/size';
import type { IrKernel, IrModule } from '../../compiler/ir/ir';
import { parseCompileOptions } from '../../compiler/options';
import { describeKernel } from '../../compiler/pipeline';
import type { KernelFacts } from '../../compiler/specialisation';
import { decodeBinary } from './binary';
import { numbersOf, sizesOf } from './launch-sizes';
import type { Emitters, Order, ProgramSummary, Recipe, Translation } from './recipe';
import { sourceFilesIn } from './source-file';

/** Also gives the recipe with the files that were read. */
export function follow(recipe: Recipe): Compilation<LinkedProgram> & { readonly recipe: Recipe } {
  if (recipe.kind === 'binary') return { ...link(decodeBinary(recipe.bytes).units, recipe.target), recipe };
  const files = new Map(recipe.files);
  const disk = sourceFilesIn(recipe.folder);
  const read = (path: string): string | undefined => {
    if (!files.has(path)) files.set(path, disk.read(path));
    return files.get(path);
  };
  const source = { text: recipe.text, files: { ...disk, read } };
  return {
    ...build(source, parseCompileOptions(recipe.options, 'build'), recipe.target),
    recipe: { ...recipe, files },
  };
}

export const kernelsOf = ({ kernels, globals }: IrModule): readonly IrKernel[] =>
  globals?.initialiser ? [...kernels, globals.initialiser] : kernels;

export function summarise(module: IrModule): ProgramSummary {
  const { printfSites, printfStrings, globals } = module;
  return {
    kernels: kernelsOf(module).map(({ signature, entry }) => ({ signature, size: inlinedSize(entry) })),
    printfSites,
    printfStrings,
    globals: globals && { bytes: globals.bytes, hasInitialiser: globals.initialiser !== null },
  };
}

const described = new WeakMap<IrKernel, KernelFacts>();

export function describe(kernel: IrKernel): KernelFacts {
  if (!described.has(kernel)) described.set(kernel, describeKernel(kernel));
  return described.get(kernel)!;
}

export function emit(kernel: IrKernel, { emitter, variant, assumes, launch, localSize }: Order): Translation {
  const sizes = assumes.sizes ? sizesOf(launch, localSize) : undefined;
  const numbers = assumes.numbers ? numbersOf(launch, localSize) : undefined;
  if (emitter === 'wasm') {
    const { emitWasm } = require('../../compiler/back/wasm') as typeof import('../../compiler/back/wasm');
    return emitWasm(kernel, { ...(variant as Emitters['wasm']['variant']), sizes, numbers });
  }
  const { emitWgsl } = require('../../compiler/back/wgsl') as typeof import('../../compiler/back/wgsl');
  const { chooseSpills } =
    require('../../compiler/back/wgsl/spills') as typeof import('../../compiler/back/wgsl/spills');
  const wanted = variant as Emitters['wgsl']['variant'];
  return emitWgsl(kernel, {
    ...wanted,
    sizes,
    numbers,
    spills: chooseSpills(describe(kernel).privateVariables, wanted.software),
  });
}
