/** Runs the program's callbacks, one at a time, on a thread of the driver's own. They may call the API from there. */
import type { SharedBlock } from '../../../objects/queue/foreign-memory';
import type { Holdable } from '../../../objects/queue/participants';
import { errorCodes } from '../../../spec/errors';
import { Header, Service, STEP_BYTES, Step } from '../protocol';
import { type Word, writeWord } from './channel';
import type { Client } from './client';

export interface Callback {
  /** The C function, and then its arguments. */
  readonly words: readonly Word[];
  /** They stay alive until the function has returned. */
  readonly uses: readonly Holdable[];
  /** From `expect`. */
  readonly slot?: number;
}

export class Callbacks {
  private readonly queued = new Set<Callback>();
  private running: Callback | null = null;
  /** The steps that the client runs if the server dies. Else a program would wait for its events for ever. */
  private lastSteps: SharedBlock | null = null;
  private slotCount = 0;
  private readonly freeSlots: number[] = [];

  /** @param prepare Runs before the program learns of anything through a callback. */
  constructor(
    private readonly client: Client,
    private readonly prepare: () => void,
  ) {}

  /** Whether any event's callback is yet to be called. */
  get areExpected(): boolean {
    return this.freeSlots.length < this.slotCount;
  }

  /** Notes an event's callback, and gives its slot. */
  expect(address: Word, event: Word, userData: Word): number {
    const slot = this.freeSlots.pop() ?? this.addSlot();
    this.writeSlot(slot, [Step.Call, address, event, errorCodes.CL_OUT_OF_RESOURCES, userData]);
    return slot;
  }

  forget(slot: number): void {
    this.writeSlot(slot, [Step.Skip]);
    this.freeSlots.push(slot);
  }

  post(callback: Callback): void {
    for (const used of callback.uses) used.hold();
    this.queued.add(callback);
    this.startNext();
  }

  /** The thread has come back for another. */
  threadIsFree(): void {
    for (const used of this.running?.uses ?? []) used.drop();
    this.running = null;
    this.startNext();
  }

  private startNext(): void {
    const lane = this.client.channel.lane(Service.Callbacks);
    const [next] = this.queued;
    if (!next || !lane.isOpen) return;
    this.queued.delete(next);
    this.running = next;
    this.prepare();
    if (next.slot !== undefined) this.forget(next.slot);
    lane.add(Step.Call, ...next.words);
    lane.answer(0);
  }

  private addSlot(): number {
    const { view } = this.client.channel;
    const old = this.lastSteps;
    if (this.slotCount * STEP_BYTES === (old?.bytes.length ?? 0)) {
      this.lastSteps = this.client.share(2 * Math.max(1, this.slotCount) * STEP_BYTES);
      this.lastSteps.bytes.fill(0).set(old?.bytes ?? []);
      writeWord(view, Header.LastSteps, this.lastSteps.address);
      old?.drop();
    }
    writeWord(view, Header.LastStepCount, this.slotCount + 1);
    return this.slotCount++;
  }

  /** The first word is written last, so that the step is whole whenever it counts. */
  private writeSlot(slot: number, words: readonly Word[]): void {
    const { buffer, byteOffset } = this.lastSteps!.bytes;
    const view = new DataView(buffer, byteOffset + slot * STEP_BYTES, STEP_BYTES);
    for (let at = words.length - 1; at >= 0; at--) writeWord(view, 8 * at, words[at]!);
  }
}
