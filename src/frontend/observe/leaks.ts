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

export class LeakReport implements OwnershipWatcher {
  private readonly sites = new Map<string, Site>();
  private readonly origins = new WeakMap<CLObject, Site>();

  constructor() {
    onThreadExit(() => writeAll(STANDARD_ERROR, this.text()));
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
    this.origins.get(object)!.unreleased--;
  }

  private text(): string {
    const leaking = [...this.sites.values()].filter(({ unreleased }) => unreleased > 0);
    const total = leaking.reduce((sum, { unreleased }) => sum + unreleased, 0);
    if (total === 0) return 'strictcl: every object was released\n';
    const entries = leaking
      .sort((a, b) => b.unreleased - a.unreleased)
      .map(({ kind, stack, unreleased }) => `  ${counted(unreleased, kind)}, made\n${stack}\n`);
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
