/**
 * Checks bounds on a target that cannot stop a launch. A work-item keeps its first fault in private memory, and adds it
 * to the fault log as it ends. A check has no branch, so the driver can still start the loads around it together.
 *
 * Needs:  checks as statements.
 * Leaves: no checks or notices. In the context, the log's tables, unless no check was left.
 *
 *   x = load [&a + i];   =>   if (i + 4 > size of a && no fault so far) fault = (this site, i); x = load [&a + i];
 */
import { isWrite } from '../analysis/accesses';
import type { Location } from '../diagnostics';
import { type FaultSite, LogHeader, LogRecord, MAX_RECORDS } from '../fault-log';
import {
  apply,
  assign,
  bitcast,
  compare,
  constant,
  convert,
  faultsRegion,
  offset,
  onlyIf,
  placeOf,
  pointerTo,
  read,
  select,
  u32,
  withoutWrap,
} from '../ir/build';
import type {
  Allocation,
  Block,
  Check,
  Dimension,
  Expr,
  IrFunction,
  Local,
  Notice,
  Statement,
} from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';
import { leavesImage, leavesRegion } from './fault-conditions';
import { saturated } from './saturate';

/** The word after the record's own, with the user's call that the work-item is in. */
const CURRENT_CALL = LogRecord.globalId;

/** A record without the ids. Its words are signed, or `saturate-offsets` would take each offset for a stored pointer. */
export const firstFault: Allocation = {
  kind: 'allocation',
  name: 'first_fault',
  space: 'private',
  size: 4 * (CURRENT_CALL + 1),
  align: 4,
  isScratch: true,
};

export const recordFaults: Pass = {
  name: 'record-faults',
  isFor: ({ recordsFaults }) => recordsFaults === true,
  run(entry, context) {
    const recorder = new Recorder(context);
    const recorded = rewriteFunctions(entry, (fn) => recorder.body(fn));
    if (recorder.sites.length === 0) return recorded;
    context.faults = { sites: recorder.sites, calls: recorder.calls };
    return { ...recorded, body: loggingAtEnd(recorded.body) };
  },
};

const i32 = (value: number): Expr => constant('i32', value);
const wordOfFault = (word: number) => ({
  pointer: offset(pointerTo(firstFault), u32(4 * word)),
  align: 4,
  volatile: false,
  location: null,
});
const keep = (word: number, value: Expr): Statement => ({
  kind: 'store',
  ...wordOfFault(word),
  values: [value],
});

function kept(word: number, output: Statement[]): Expr {
  const local: Local = { name: 'kept', type: 'i32' };
  output.push({ kind: 'load', ...wordOfFault(word), targets: [local] });
  return read(local);
}

export function ifFaulted(accept: Block): Block {
  const output: Statement[] = [];
  output.push(onlyIf(compare('ne', kept(LogRecord.site, output), i32(0)), accept));
  return output;
}

class Recorder {
  readonly sites: FaultSite[] = [];
  readonly calls: Location[] = [];
  /** The library's functions that hold or reach a site, which is reported at the user's call. */
  private readonly unlocated = new Set<IrFunction>();

  constructor(private readonly context: PassContext) {}

  /** Its callees must have had their turn. */
  body(fn: IrFunction): Block {
    return rewriteStatements(fn.body, (statement) => {
      if (statement.kind === 'call' && this.unlocated.has(statement.callee)) {
        if (statement.location)
          return [keep(CURRENT_CALL, i32(this.calls.push(statement.location) - 1)), statement];
        this.unlocated.add(fn);
      }
      if (statement.kind !== 'check' && statement.kind !== 'notice') return statement;
      const code = statement.kind === 'check' ? this.check(statement) : this.notice(statement);
      if (code.length > 0 && !statement.location) this.unlocated.add(fn);
      return code;
    });
  }

  private check({ pointer, access, size, location }: Check): Block {
    const { region, bytes } = placeOf(pointer);
    const value = isWrite(access) ? saturated(bytes) : bytes;
    const at: Local = { name: 'offset', type: 'u32' };
    const isFault = leavesRegion(region, value.kind === 'op' ? read(at) : value, size, this.context);
    const record = this.record({ kind: access, region, size, location }, isFault, [read(at)]);
    return record.length > 0 ? [assign(at, value), ...record] : [];
  }

  private notice({ subject, operands, location }: Notice): Block {
    if (subject.kind !== 'imageAccess') return [];
    const { region } = placeOf(operands[0]!);
    if (region.kind !== 'argument') return [];
    const { imageType } = this.context.kernel.signature.parameters[region.index]!;
    const isFault = leavesImage(imageType!, subject, operands);
    return this.record({ ...subject, region, location }, isFault, operands.slice(1));
  }

  private record(site: FaultSite, isFault: Expr, values: readonly Expr[]): Block {
    if (isFault.kind === 'constant' && !isFault.value) return [];
    const output: Statement[] = [];
    const isFirst: Local = { name: 'is_first_fault', type: 'bool' };
    output.push(assign(isFirst, apply('and', isFault, compare('eq', kept(LogRecord.site, output), i32(0)))));
    const update = (word: number, value: Expr): void => {
      const bits = value.type === 'f32' ? bitcast('i32', value) : convert('i32', value);
      output.push(keep(word, select(read(isFirst), bits, kept(word, output))));
    };
    update(LogRecord.site, i32(this.sites.push(site)));
    if (!site.location) update(LogRecord.call, kept(CURRENT_CALL, output));
    for (const [at, value] of values.entries()) update(LogRecord.values + at, value);
    return output;
  }
}

function loggingAtEnd(body: Block): Block {
  const launch = (value: 'globalId' | 'globalSize', dimension: Dimension): Expr => ({
    kind: 'launch',
    type: 'u32',
    value,
    dimension,
  });
  const ids = ([0, 1, 2] as const).map((dimension) => launch('globalId', dimension));
  const linearId = ([1, 0] as const).reduce(
    (outer, dimension) => apply('add', apply('mul', outer, launch('globalSize', dimension)), ids[dimension]!),
    ids[2]!,
  );
  const callee = logFault();
  const operands = [apply('not', linearId), ...ids];
  const log = (): Block => ifFaulted([{ kind: 'call', callee, operands, targets: [], location: null }]);
  const ending: Block = body.at(-1)?.kind === 'return' ? body : [...body, { kind: 'return', values: [] }];
  return [
    keep(LogRecord.site, i32(0)),
    ...rewriteStatements(ending, (each) => (each.kind === 'return' ? [...log(), each] : each)),
  ];
}

/** Takes the work-item's rank, which is highest for the lowest id, and its ids. */
function logFault(): IrFunction {
  const word = (name: string): Local => ({ name, type: 'u32' });
  const [rank, best, slot, ids] = [word('rank'), word('best'), word('slot'), ['x', 'y', 'z'].map(word)];
  const inLog = (bytes: Expr) => ({
    pointer: offset(pointerTo(faultsRegion), bytes),
    align: 4,
    location: null,
  });
  const fill: Statement[] = [];
  const words = Array.from({ length: LogRecord.globalId }, (_, at) => convert('u32', kept(at, fill)));
  const start = withoutWrap(
    'add',
    withoutWrap('mul', read(slot), u32(4 * LogRecord.length)),
    u32(4 * LogHeader.length),
  );
  fill.push({ kind: 'store', ...inLog(start), values: [...words, ...ids.map(read)], volatile: false });
  const body: Block = [
    {
      kind: 'atomic',
      op: 'max',
      ...inLog(u32(4 * LogHeader.bestRank)),
      target: best,
      operands: [read(rank)],
    },
    onlyIf(compare('le', read(best), read(rank)), [
      { kind: 'atomic', op: 'add', ...inLog(u32(4 * LogHeader.count)), target: slot, operands: [u32(1)] },
      onlyIf(compare('lt', read(slot), u32(MAX_RECORDS)), fill),
    ]),
  ];
  return { name: 'log_fault', parameters: [rank, ...ids], results: [], body };
}
