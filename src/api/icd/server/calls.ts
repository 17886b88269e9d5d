/** Serves a call: decodes it, passes it to `strictcl/c`, and answers at once or when its wait has ended. */
import { CLError } from '../../../common/error';
import type { ForeignHost } from '../../../objects/queue/foreign-host';
import type { Parking } from '../../../objects/queue/parking';
import { getLastError, recordError } from '../../c/last-error';
import { Header } from '../protocol';
import { ArgumentDecoders } from './arguments';
import { CallbackRelays } from './callback-relays';
import { Callbacks } from './callbacks';
import type { Lane } from './channel';
import type { Client } from './client';
import { type ServedFunction, servedFunction } from './functions';
import { Handles } from './handles';
import { Refusals, say } from './refusals';
import { ResultEncoders } from './results';

interface ParkedCall {
  readonly wait: Promise<void>;
  readonly undos: (() => void)[];
}

export class Calls implements Parking {
  readonly callbacks: Callbacks;
  /** How many calls are parked. */
  waiting = 0;
  private readonly decoders: ArgumentDecoders;
  private readonly encoders: ResultEncoders;
  private readonly relays: CallbackRelays;
  private readonly functions: ServedFunction[] = [];
  private readonly refusals = new Refusals();
  private parked: ParkedCall | null = null;

  constructor(
    private readonly client: Client,
    private readonly host: ForeignHost,
  ) {
    const handles = new Handles(client, client.channel.headerAddress(Header.Dispatch));
    this.decoders = new ArgumentDecoders(client, handles);
    this.encoders = new ResultEncoders(client, handles);
    this.callbacks = new Callbacks(client, () => this.publishResults());
    this.relays = new CallbackRelays(client, this.callbacks, this.encoders);
  }

  get isPreferred(): boolean {
    return this.client.channel.load(Header.Threaded) !== 0 || this.callbacks.areExpected;
  }

  park(wait: Promise<void>): void {
    this.parked = { wait, undos: [] };
  }

  onRefusal(undo: () => void): void {
    this.parked?.undos.push(undo);
  }

  /** Gives the program what its ended commands have read and printed. */
  publishResults(): void {
    this.host.deliverEnded();
    this.client.relayOutput();
  }

  serve(lane: Lane): void {
    const index = lane.functionIndex;
    this.functions[index] ??= servedFunction(index, this.decoders, this.encoders);
    const served = this.functions[index];
    this.client.caller = lane;
    try {
      const args: unknown[] = [];
      for (const decode of served.decoders) args.push(decode(lane));
      const result = this.invoke(served, lane, args);
      if (this.parked) void this.answerLater(served, lane, args, result, this.parked);
      else this.answer(served, lane, args, result);
    } catch (error) {
      this.refuse(served, lane, error);
    }
    this.client.caller = this.parked = null;
  }

  private invoke(served: ServedFunction, lane: Lane, args: unknown[]): unknown {
    const { name, callbackAt } = served;
    if (served.readsFiles) followWorkingFolder(this.client);
    const slot = callbackAt >= 0 && args[callbackAt] ? this.relays.install(served, lane, args) : undefined;
    const earlier = getLastError();
    const result = served.call(...args);
    const refusal = getLastError();
    if (refusal === earlier) return result;
    if (slot !== undefined) this.callbacks.forget(slot);
    // The loader and many programs look for functions that they can do without.
    if (!name.startsWith('clGetExtensionFunctionAddress')) this.refusals.report(refusal!);
    return result;
  }

  private answer(served: ServedFunction, lane: Lane, args: readonly unknown[], result: unknown): void {
    if (served.revealsEnds(lane)) this.publishResults();
    const word = this.encoders.wordOf(result);
    for (const { at, encode } of served.outs) {
      if (args[at] !== null) encode(lane, Number(lane.word(at)), args[at] as never);
    }
    lane.answer(word);
  }

  private async answerLater(
    served: ServedFunction,
    lane: Lane,
    args: readonly unknown[],
    result: unknown,
    { wait, undos }: ParkedCall,
  ): Promise<void> {
    this.waiting++;
    try {
      await wait;
      this.client.caller = lane;
      this.answer(served, lane, args, result);
    } catch (error) {
      this.client.caller = lane;
      for (const undo of undos) undo();
      this.refuse(served, lane, error);
    }
    this.client.caller = null;
    this.waiting--;
  }

  private refuse(served: ServedFunction, lane: Lane, cause: unknown): void {
    const { name, errcodeAt, returnsStatus } = served;
    const error = cause instanceof CLError ? cause : new CLError('CL_OUT_OF_RESOURCES', 'an internal error');
    if (error !== cause) say(`an internal error in ${name}: ${(cause as Error).stack}`);
    recordError(name, error);
    this.refusals.report(getLastError()!);
    if (served.revealsEnds(lane)) this.publishResults();
    if (errcodeAt >= 0 && lane.word(errcodeAt) !== 0)
      lane.poke(Number(lane.word(errcodeAt)), new Uint8Array(Int32Array.of(error.code).buffer));
    lane.answer(returnsStatus ? error.code : 0);
  }
}

function followWorkingFolder(client: Client): void {
  try {
    process.chdir(client.workingFolder());
  } catch {
    // The folder has been removed. Only a build that names a file in it fails, and its log says so.
  }
}
