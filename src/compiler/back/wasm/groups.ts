import { branchIf, type Code, call, choose, i32, Label, loop, memory, op, set, Variable, when } from './code';
import type { WasmFunction } from './encode';
import { Header } from './interface';
import type { Tables } from './tables';
import { Values } from './values';

/** The function that `RunGroups` describes. It calls the entry for each group, and so takes up V8's optimised code. */
export function writeRunGroups(tables: Tables, entry: number): WasmFunction {
  const values = new Values(tables);
  const scratch = values.contextValue('scratch');
  const [count, ...ids] = [0, 1, 2, 3].map(() => new Variable('i32')) as [Variable, ...Variable[]];
  const increase = (variable: Variable, step: number): Code =>
    set(variable, op('i32.add', variable, i32(step)));

  const describe = ([0, 1, 2] as const).map((dimension) => {
    const given = (value: 'enqueuedLocalSize' | 'globalSize' | 'globalOffset'): Code =>
      values.launchValue({ value, dimension });
    const publish = (row: number, value: Code): Code =>
      memory('i32.store', values.inHeader(row + 4 * dimension), value);
    const size = given('enqueuedLocalSize');
    const first = op('i32.mul', ids[dimension]!, size);
    const left = op('i32.sub', given('globalSize'), first);
    return [
      publish(Header.groupId, ids[dimension]!),
      publish(Header.localSize, choose(op('i32.lt_u', left, size), left, size)),
      publish(Header.firstId, op('i32.add', given('globalOffset'), first)),
    ];
  });
  const carry = ([0, 1] as const).map((dimension) =>
    when(op('i32.eq', ids[dimension]!, values.launchValue({ value: 'numGroups', dimension })), [
      set(ids[dimension]!, i32(0)),
      increase(ids[dimension + 1]!, 1),
    ]),
  );
  const head = new Label();
  const round = [describe, call(entry, scratch), increase(ids[0]!, 1), carry, increase(count, -1)];
  return {
    parameters: [scratch, ...ids, count],
    results: [],
    body: [values.prologue, loop(head, [round, branchIf(head, count)])],
  };
}
