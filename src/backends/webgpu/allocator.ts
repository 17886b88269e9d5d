import { CLError } from '../../common/error';
import { roundUp } from '../../common/size3';
import { BINDING_GRANULE } from '../../compiler/back/wgsl/interface';
import { usableMemorySize } from '../../host/system';
import { BufferAddresses } from '../translating/addresses';
import type { Connection } from './connection';
import type { Operations, Span } from './operations';
import type { Request, Requests } from './requests';
import { ScratchPool } from './scratch-pool';

/** From this size, the worker says whether a buffer could be made. After memory has run out once, it always does. */
const CONFIRMED_SIZE = 256 << 10;
/** How long the creation of a buffer waits for a worker that is busy. */
const PATIENCE_MS = 0.5;

/** Makes and frees GPU buffers, each as the span of its whole. */
export class Allocator {
  readonly addresses = new BufferAddresses(2 ** 32);
  readonly scratch = new ScratchPool(this);
  hasRunOut = false;
  /** By buffer: those that were handed out before the worker had answered. */
  readonly unconfirmed = new Map<number, { readonly request: Request; readonly size: number }>();
  private lastId = 0;
  private liveBytes = 0;
  /** A software adapter can allocate more than the machine has, and the system kills the process once that is used. */
  private readonly budget: number;

  constructor(
    private readonly connection: Connection,
    private readonly operations: Operations,
    private readonly requests: Requests,
  ) {
    this.budget = connection.adapter.software ? usableMemorySize() : Infinity;
  }

  /** @param mayConfirmLater If so, a command must call `requireMade` before it uses the buffer. */
  allocate(bytes: number, mayConfirmLater: boolean): Span {
    if (this.connection.lossReason !== null) throw this.connection.lossError();
    const span = { buffer: ++this.lastId, offset: 0, size: roundUp(bytes, BINDING_GRANULE) };
    if (span.size > this.budget - this.liveBytes) throw this.exhausted(bytes, 'the machine has no more');
    if (span.size < CONFIRMED_SIZE && !this.hasRunOut)
      this.operations.createBuffer(span.buffer, span.size, false);
    else this.createConfirmed(span, mayConfirmLater && !this.hasRunOut);
    this.liveBytes += span.size;
    return span;
  }

  /** @param mayDefer If so, it throws `NotReady` rather than wait for the worker. */
  requireMade(buffer: number, mayDefer: boolean): void {
    const entry = this.unconfirmed.get(buffer);
    if (entry) this.confirm(entry.request, entry.size, mayDefer);
    this.unconfirmed.delete(buffer);
  }

  /** Operations that were written before this can still use the buffer. */
  free(span: Span): void {
    this.liveBytes -= span.size;
    this.unconfirmed.delete(span.buffer);
    this.connection.unlessLost(() => {
      this.operations.destroyBuffer(span.buffer);
      this.operations.ring.publish();
    });
  }

  private createConfirmed({ buffer, size }: Span, mayConfirmLater: boolean): void {
    const { isWorkerBusy, areAllAnswered } = this.requests;
    this.operations.createBuffer(buffer, size, true);
    const request = this.requests.add();
    if (mayConfirmLater && isWorkerBusy && !request.isAnsweredWithin(areAllAnswered ? PATIENCE_MS : 0))
      this.unconfirmed.set(buffer, { request, size });
    else this.confirm(request, size, false);
  }

  private confirm(request: Request, size: number, mayDefer: boolean): void {
    const refusal = request.answer(mayDefer);
    if (refusal === null) return;
    this.hasRunOut = true;
    throw this.exhausted(size, refusal);
  }

  private exhausted(size: number, cause: string): CLError {
    return new CLError(
      'CL_MEM_OBJECT_ALLOCATION_FAILURE',
      `the device has no room for ${size} more bytes beside the ${this.liveBytes} in use: ${cause}`,
    );
  }
}
