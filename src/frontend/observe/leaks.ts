/** Lists at exit what the user never released, including what the collector has since freed. */
import { counted } from '../../common/counted';
import { ownFolder } from '../../host/location';
import { onThreadExit } from '../../host/thread-exit';
import { STANDARD_ERROR, writeAll } from '../../host/trace-files';
import type { CLObject } from '../../objects/object';
import { foreign } from '../../objects/queue/foreign-host';
import type { OwnershipWatcher } from '../../objects/watchers';

const OWN_FOLDER = ownFolder();
/** Enough to get past strictcl's own. */
const CAPTURED_FRAMES = 30;
/** In a bundle, strictcl's own cannot be told from the user's. */
const SHOWN_FRAMES = OWN_FOLDER ? 4 : CAPTURED_FRAMES;

/** Objects are only counted, by kind and place, so that a leak in a loop takes no memory here. */
interface Site {
  readonly kind: string;
  readonly stack: string;
  unreleased: number;
}

export class LeakRecord implements OwnershipWatcher {
  private readonly sites = new Map<string, Site>();
  private readonly origins = new WeakMap<CLObject, Site>();

  printAtExit(): this {
    onThreadExit(() => writeAll(STANDARD_ERROR, this.text()));
    return this;
  }

  acquired(object: CLObject): void {
    const site = {
      kind: object.kind.name,
      stack: foreign.host?.process.callStack() ?? usersStack(),
      unreleased: 0,
    };
    const key = site.kind + site.stack;
    if (!this.sites.has(key)) this.sites.set(key, site);
    const known = this.sites.get(key)!;
    known.unreleased++;
    this.origins.set(object, known);
  }

  released(object: CLObject): void {
    // It may be older than this record.
    const site = this.origins.get(object);
    if (site) site.unreleased--;
  }

  /** The largest first. */
  list(): { kind: string; count: number; stack: string }[] {
    return [...this.sites.values()]
      .filter(({ unreleased }) => unreleased > 0)
      .map(({ kind, unreleased, stack }) => ({ kind, count: unreleased, stack }))
      .sort((a, b) => b.count - a.count);
  }

  text(): string {
    const leaks = this.list();
    const total = leaks.reduce((sum, { count }) => sum + count, 0);
    if (total === 0) return 'strictcl: every object was released\n';
    const entries = leaks.map(({ kind, count, stack }) => `  ${counted(count, kind)}, made\n${stack}\n`);
    return `strictcl: ${counted(total, 'object')} not released\n${entries.join('')}`;
  }
}

function usersStack(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = CAPTURED_FRAMES;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  const isUsers = (line: string) =>
    !(OWN_FOLDER && line.includes(OWN_FOLDER)) && !/[ (]node:|\(<anonymous>\)$/.test(line);
  const frames = String(stack).split('\n').slice(1).filter(isUsers);
  return frames.slice(0, SHOWN_FRAMES).join('\n') || '    by strictcl, outside any call';
}
