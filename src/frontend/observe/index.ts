/** Reads STRICTCL_TRACE and STRICTCL_LEAKS. What they switch on is only loaded then. */

import { isSwitchedOn, readVariable } from '../../host/environment';
import { watchers } from '../../objects/watchers';
import type { Language } from '../prototypes';
import type { Tracer } from './tracing';

function startTracing(value: string): Tracer | null {
  if (value === '0') return null;
  if (/\.json$/i.test(value)) {
    const timeline = new (require('./timeline') as typeof import('./timeline')).Timeline(value);
    watchers.commands = timeline;
    return timeline;
  }
  if (value === '1' || /\.(log|txt)$/i.test(value))
    return new (require('./call-log') as typeof import('./call-log')).CallLog(value === '1' ? null : value);
  throw new Error(
    `STRICTCL_TRACE is "${value}", but it may be 0, 1 (log to standard error), ` +
      'a file that ends in .log or .txt (log there), or one that ends in .json (write a timeline)',
  );
}

if (isSwitchedOn('STRICTCL_LEAKS'))
  watchers.ownership = new (require('./leaks') as typeof import('./leaks')).LeakRecord().printAtExit();
const tracer = startTracing(readVariable('STRICTCL_TRACE') ?? '0');

/** Without a trace, this is the implementation itself. */
export function observed<Call extends (...args: never[]) => unknown>(
  entryPoint: string,
  language: Language,
  call: Call,
): Call {
  return tracer
    ? ((require('./tracing') as typeof import('./tracing')).traced(
        entryPoint,
        language,
        call,
        tracer,
      ) as Call)
    : call;
}
