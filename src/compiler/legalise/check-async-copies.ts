/**
 * Gives notice of each async copy and wait, if the back end asks for it.
 *
 * Needs:  copies and waits that are still `builtIn` statements.
 * Leaves: events that are the back end's numbers. The library returns the event that it is given, and reads none.
 *
 *   e = collective copy(to, from, n, 0);   =>   t = notice copyStart(to, from, n, 1, 0); e = collective copy(to, from, n, t);
 */
import { apply, assign, breakIf, compare, constant, convert, offset, read, u32 } from '../ir/build';
import type { Block, BuiltIn, Expr, Local, Notice, NoticeSubject } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { sizeOf } from '../ir/scalar';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';

export const checkAsyncCopies: Pass = {
  name: 'check-async-copies',
  isFor: ({ reportsFaults }) => reportsFaults,
  run(entry, { specialisation }) {
    if (!specialisation?.notices?.async) return entry;
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) => {
        if (each.kind !== 'builtIn') return each;
        if (each.name === 'wait_group_events') return noticedWait(each);
        return each.name.startsWith('async_work_group') ? noticedCopy(each) : each;
      }),
    );
  },
};

function notice({ location }: BuiltIn, subject: NoticeSubject, ...operands: Expr[]): Notice {
  return { kind: 'notice', subject, operands, targets: [], location };
}

function noticedCopy(copy: BuiltIn): Block {
  const { name, elementSize, operands } = copy;
  const leading = operands.slice(0, -1);
  const stride = name.includes('strided') ? [] : [u32(1)];
  const event: Local = { name: 'event', type: 'u32' };
  const start = notice(
    copy,
    { kind: 'copyStart', name, elementSize },
    ...leading,
    ...stride,
    operands.at(-1)!,
  );
  return [
    { ...start, targets: [event] },
    { ...copy, operands: [...leading, read(event)] },
    notice(copy, { kind: 'copyEnd' }),
  ];
}

function noticedWait(wait: BuiltIn): Block {
  const { operands, location } = wait;
  const [count, list] = operands as [Expr, Expr];
  const index: Local = { name: 'index', type: 'i32' };
  const event: Local = { name: 'event', type: 'u32' };
  const size = sizeOf(event.type);
  const pointer = offset(list, apply('mul', convert('u32', read(index)), u32(size)));
  return [
    notice(wait, { kind: 'wait' }, count),
    assign(index, constant('i32', 0)),
    {
      kind: 'loop',
      body: [
        breakIf(compare('le', count, read(index))),
        { kind: 'load', targets: [event], pointer, align: size, volatile: false, location },
        notice(wait, { kind: 'waitEvent' }, read(event)),
      ],
      continuing: [assign(index, apply('add', read(index), constant('i32', 1)))],
      exitIf: null,
    },
    wait,
  ];
}
