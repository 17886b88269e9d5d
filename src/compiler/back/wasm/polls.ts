/** Lets a launch be stopped from within its loops, which may never end. */
import { absolute, atomic, type Code, i32, memory, op, set, when } from './code';
import { Fixed, Header, ROUNDS_PER_POLL } from './interface';
import type { Values } from './values';

/** For the start of each round. All the loops of a function count down one variable. */
export function poll(values: Values): Code {
  const rounds = values.roundsUntilPoll;
  const polls = (): Code => memory('i32.load', absolute(Fixed.pollsLeft));
  const stopFrom = atomic('i32.atomic.load', absolute(Fixed.stopFrom));
  const chunk = memory('i32.load', values.inHeader(Header.chunk));
  const spend = when(polls(), [
    memory('i32.store', absolute(Fixed.pollsLeft), op('i32.sub', polls(), i32(1))),
    when(op('i32.eqz', polls()), memory('i32.store', absolute(Fixed.stopFrom), i32(1))),
  ]);
  const stop = when(op('i32.lt_u', op('i32.sub', stopFrom, i32(1)), chunk), op('unreachable'));
  return [
    set(rounds, op('i32.sub', rounds, i32(1))),
    when(op('i32.eqz', rounds), [set(rounds, i32(ROUNDS_PER_POLL)), spend, stop]),
  ];
}
