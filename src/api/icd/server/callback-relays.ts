/** The JavaScript functions that stand in for a program's callbacks, and give each its C arguments. */
import { type Handle, objectOfHandle } from '../../../objects/handle';
import type { ForeignPointer } from '../../../objects/queue/foreign-memory';
import type { Holdable } from '../../../objects/queue/participants';
import type { Callbacks } from './callbacks';
import type { Lane, Word } from './channel';
import type { Client } from './client';
import type { ServedFunction } from './functions';
import type { ResultEncoders } from './results';

export class CallbackRelays {
  constructor(
    private readonly client: Client,
    private readonly callbacks: Callbacks,
    private readonly encoders: ResultEncoders,
  ) {}

  /** Puts a function in the callback's place among `args`. Gives its slot if it is an event's. */
  install({ name, callbackAt }: ServedFunction, lane: Lane, args: unknown[]): number | undefined {
    const [first, address, userData] = [lane.word(0), lane.word(callbackAt), lane.word(callbackAt + 1)];
    const slot = name === 'clSetEventCallback' ? this.callbacks.expect(address, first, userData) : undefined;
    const post = (handle: Handle, between: Word[], ...more: Holdable[]): void => {
      // A destroyed object may have left the table of handles, so the address is the one that the call gave.
      const subject = name === 'clLinkProgram' ? this.encoders.wordOf(handle) : first;
      const object = objectOfHandle(handle);
      const uses = object ? [object, ...more] : more;
      this.callbacks.post({ words: [address, subject, ...between, userData], uses, slot });
    };
    if (slot !== undefined) args[callbackAt] = (event: Handle, status: number) => post(event, [status]);
    else if (name !== 'clEnqueueSVMFree') args[callbackAt] = (handle: Handle) => post(handle, []);
    else {
      args[callbackAt] = (queue: Handle, count: number, pointers: (ForeignPointer | null)[]) => {
        const list = this.client.share(8 * count);
        list.bytes.set(this.encoders.pack(pointers, 8));
        post(queue, [count, list.address], list);
        list.drop();
      };
    }
    return slot;
  }
}
