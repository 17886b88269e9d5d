import type { BackendSampler, SamplerDescription } from '../backends/backend';
import type { Context } from './context';
import { CLObject } from './object';

export class Sampler extends CLObject<'sampler'> {
  static readonly kind = { name: 'sampler', label: 'CLSampler', invalid: 'CL_INVALID_SAMPLER' } as const;
  readonly backend: BackendSampler;

  /** @param propertyList As the user gave it, with the closing 0; empty for none. */
  constructor(
    readonly context: Context,
    readonly description: SamplerDescription,
    readonly propertyList: readonly number[],
  ) {
    const backend = context.backend.createSampler(description);
    super(Sampler.kind, backend, [context]);
    this.backend = backend;
  }
}
