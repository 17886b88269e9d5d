/**
 * A built program. Its intermediate form is only on the thread that built it, and on none if it came from the cache;
 * whoever needs it then follows the recipe again.
 */
import { CLError } from '../../common/error';
import type { LinkedProgram } from '../../compiler';
import type { IrKernel } from '../../compiler/ir/ir';
import { ProofCheck } from '../../compiler/proof';
import type { KernelSignature } from '../../compiler/signature';
import { holdsFor } from '../../compiler/size-bound';
import type { KernelFacts } from '../../compiler/specialisation';
import { fullTurn, milliseconds } from '../../host/clock';
import { sha256 } from '../../host/digest';
import { readCached, writeCached } from '../../host/disk-cache';
import { ask, hasThreads, type Request } from './compiler-thread/threads';
import { findBuild, isWorthKeeping, keepBuild, keyOfProgram } from './kernel-cache';
import { measured, numbersOf, sizesOf } from './launch-sizes';
import { type Background, NotReady } from './not-ready';
import type { Built, Emitters, Order, Printing, ProgramSummary, Recipe, Translation } from './recipe';

/** In statements and operations. Translating such a kernel takes less time than starting a thread for it. */
const MAX_SIZE_FOR_CALLER = 2000;
/** Of one variant, for launches of different sizes. */
const MAX_KEPT_TRANSLATIONS = 3;

export const compiler = (): typeof import('./compile') => require('./compile');

export interface Outcome {
  readonly executable: Executable | null;
  readonly log: string;
}

const outcomeOf = (built: Built, linked: LinkedProgram | null = null): Outcome => ({
  executable: built.summary && new Executable(built.recipe, built.summary, linked),
  log: built.log,
});

/** @param describesAll Whether the summary gets every kernel's facts. */
export function buildHere(given: Recipe, describesAll = false): Outcome {
  const cached = findBuild(given);
  if (cached && (!describesAll || isDescribed(cached))) return outcomeOf(cached);
  const startedAt = milliseconds();
  const { follow, summarise, kernelsOf, describe } = compiler();
  const { result, log, recipe } = follow(given);
  let summary = result && summarise(result.module);
  if (result && summary && describesAll) {
    const kernels = kernelsOf(result.module);
    summary = {
      ...summary,
      kernels: summary.kernels.map((each, at) => ({ ...each, facts: describe(kernels[at]!) })),
    };
  }
  keepBuild({ recipe, summary, log }, startedAt);
  return outcomeOf({ recipe, summary, log }, result);
}

const isDescribed = ({ summary }: Built): boolean => summary!.kernels.every(({ facts }) => facts);

/** Keeps this thread free, also for the facts that creating a kernel needs. */
export async function buildElsewhere(recipe: Recipe): Promise<Outcome> {
  const cached = findBuild(recipe);
  if (cached && isDescribed(cached)) return outcomeOf(cached);
  // The first look into the cache and the start of a thread each take some milliseconds.
  if (!hasThreads()) await fullTurn();
  const program = newProgramNumber();
  const job = ask({ kind: 'build', program, recipe });
  await job.done;
  if (!job.answer) return buildHere(recipe);
  if ('refusal' in job.answer) throw new CLError(job.answer.refusal.code, job.answer.refusal.reason);
  const { summary, recipe: followed, log } = job.answer.value as Built;
  return { executable: summary && new Executable(followed, summary, null, program), log };
}

let lastNumber = 0;
const newProgramNumber = (): number => ++lastNumber;

export class Executable {
  private made: { readonly recipe: Recipe; readonly key: string | null } | undefined;

  /**
   * @param given A function where making the recipe costs something.
   * @param number By which the compiler threads know it.
   */
  constructor(
    private readonly given: Recipe | (() => Recipe),
    readonly summary: ProgramSummary,
    private local: LinkedProgram | null,
    readonly number = newProgramNumber(),
  ) {}

  private get identity(): { readonly recipe: Recipe; readonly key: string | null } {
    if (!this.made) {
      const recipe = typeof this.given === 'function' ? this.given() : this.given;
      this.made = { recipe, key: keyOfProgram(recipe) };
    }
    return this.made;
  }

  get recipe(): Recipe {
    return this.identity.recipe;
  }

  get isHere(): boolean {
    return this.local !== null;
  }

  get linked(): LinkedProgram {
    if (!this.local) {
      const { result, log } = compiler().follow(this.recipe);
      if (!result)
        throw new CLError('CL_OUT_OF_RESOURCES', `the program does not build again on this thread:\n${log}`);
      this.local = result;
    }
    return this.local;
  }

  /** For the disk cache, or null. */
  keyOf(...subject: readonly unknown[]): string | null {
    const { key } = this.identity;
    return key && sha256(key, JSON.stringify(subject));
  }
}

/** One kernel of an executable, as a back end sees it. */
export class KernelSource {
  readonly signature: KernelSignature;
  readonly printing: Printing;
  private readonly size: number;
  private known: KernelFacts | undefined;
  /** By variant: what a thread is translating, or has translated and nobody has taken yet. */
  private readonly jobs = new Map<string, Background & ReturnType<typeof ask>>();

  constructor(
    private readonly executable: Executable,
    private readonly index: number,
  ) {
    const { signature, size, facts } = executable.summary.kernels[index]!;
    [this.signature, this.size, this.known] = [signature, size, facts];
    this.printing = executable.summary;
  }

  get ir(): IrKernel {
    return compiler().kernelsOf(this.executable.linked.module)[this.index]!;
  }

  get facts(): KernelFacts {
    if (this.known) return this.known;
    const key = this.executable.keyOf(this.index, 'facts');
    this.known = key ? readCached<KernelFacts>(key) : undefined;
    if (this.known) return this.known;
    this.known = compiler().describe(this.ir);
    // However quick that was, a later process would have to build the whole program for it.
    if (key) writeCached(key, this.known);
    return this.known;
  }

  /** @param mayDefer If so, it throws `NotReady` rather than take long. */
  translate<Emitter extends keyof Emitters>(
    order: Order<Emitter>,
    mayDefer: boolean,
  ): Emitters[Emitter]['output'] {
    const { executable } = this;
    const name = JSON.stringify([order.emitter, order.variant, order.assumes]);
    const job = this.jobs.get(name);
    if (job && mayDefer && !job.poll()) throw new NotReady(() => job);
    this.jobs.delete(name);
    if (job?.answer && 'refusal' in job.answer)
      throw new CLError(job.answer.refusal.code, job.answer.refusal.reason);
    const arrived = job?.answer?.value as Translation | undefined;
    if (arrived && suits(arrived, order)) return arrived;

    const key = executable.keyOf(this.index, name);
    const kept = (key && readCached<Translation[]>(key)) || [];
    const cached = kept.find((translation) => suits(translation, order));
    if (cached) return cached;
    const hasNoThread = job?.poll() && !job.answer;
    if (mayDefer && !hasNoThread && !(executable.isHere && this.size <= MAX_SIZE_FOR_CALLER)) {
      const plain = { ...order, launch: measured(order.launch) };
      throw new NotReady(() => this.jobs.get(name) ?? this.start(name, plain));
    }

    const startedAt = milliseconds();
    const translation = compiler().emit(this.ir, order);
    if (key && isWorthKeeping(startedAt))
      writeCached(key, [translation, ...kept].slice(0, MAX_KEPT_TRANSLATIONS));
    return translation;
  }

  /**
   * On a thread, which does not keep the process alive for it. What it returns gives undefined until that has ended,
   * and null if it failed.
   */
  translateAside<Emitter extends keyof Emitters>(
    order: Order<Emitter>,
  ): () => Emitters[Emitter]['output'] | null | undefined {
    const job = ask(this.requestFor({ ...order, launch: measured(order.launch) }), false);
    return () => (job.poll() ? ((job.answer?.value as Translation | undefined) ?? null) : undefined);
  }

  private start(name: string, order: Order): Background {
    const job = ask(this.requestFor(order));
    this.jobs.set(name, job);
    return job;
  }

  private requestFor(order: Order): Request {
    const { number, recipe, summary } = this.executable;
    return {
      kind: 'translate',
      program: number,
      recipe,
      summary,
      kernel: this.index,
      order,
    };
  }
}

function suits(translation: Translation, { launch, localSize }: Order): boolean {
  const proof = 'proof' in translation && translation.proof;
  if (proof && new ProofCheck(proof).workUnder(numbersOf(launch, localSize)) === null) return false;
  return holdsFor(translation.sizeBound, sizesOf(launch, localSize));
}
