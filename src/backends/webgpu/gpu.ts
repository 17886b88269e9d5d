import type { WgslVariant } from '../../compiler/back/wgsl/interface';
import { Allocator } from './allocator';
import { Blitter } from './blitter';
import { Connection } from './connection';
import { Downloads } from './downloads';
import { FaultLog } from './fault-log';
import { Operations } from './operations';
import { Pipelines } from './pipelines';
import type { AdapterChoice, AdapterFacts } from './protocol';
import { Requests } from './requests';
import { Timeline } from './timeline';
import { readTuningMode, type TuningMode } from './tuning-mode';
import { Uploads } from './uploads';

export type BoundsChecks = Pick<WgslVariant, 'checksBounds' | 'notices' | 'strayReadsGiveZero'>;

/** One worker with one WebGPU device, and all that the host keeps about it. Contexts share it. */
export class Gpu {
  readonly adapter: AdapterFacts;
  readonly connection: Connection;
  readonly operations: Operations;
  readonly timeline: Timeline;
  readonly allocator: Allocator;
  readonly pipelines: Pipelines;
  readonly blitter: Blitter;
  readonly uploads: Uploads;
  readonly downloads: Downloads;
  readonly faultLog = new FaultLog(this);
  readonly tuning: TuningMode;
  liveContexts = 0;

  /** @param checks What each kernel's variant has under STRICTCL_CHECK=bounds, or null. */
  constructor(
    choice: AdapterChoice,
    readonly checks: BoundsChecks | null,
    whileStarting?: (hasStarted: () => boolean) => void,
  ) {
    const tuning = readTuningMode();
    this.connection = new Connection(choice, whileStarting);
    this.adapter = this.connection.adapter;
    // The driver of a software adapter would take long, and gain nothing.
    this.tuning = tuning ?? (this.adapter.software ? 'off' : 'on');
    this.operations = new Operations(this.connection);
    this.timeline = new Timeline(this.connection, this.operations);
    const requests = new Requests(this.connection, this.operations, this.timeline);
    this.allocator = new Allocator(this.connection, this.operations, requests);
    this.pipelines = new Pipelines(this.connection, this.operations, requests);
    this.blitter = new Blitter(this.operations, this.pipelines, this.allocator, this.adapter);
    this.uploads = new Uploads(this.operations, requests, this.allocator, this.blitter);
    this.downloads = new Downloads(this.connection, this.operations, this.timeline);
  }

  /** Whether a new context needs a new device. Dawn pools the memory of small buffers until the device is closed. */
  needsReplacing(): boolean {
    this.connection.checkLife();
    return this.connection.lossReason !== null || (this.allocator.hasRunOut && this.liveContexts === 0);
  }

  /** Returns when the commands so far have finished, and the device's memory is free. */
  close(): void {
    this.timeline.wait(this.timeline.issued);
    this.connection.unlessLost(() => this.operations.close());
    this.connection.awaitEnd();
  }
}
