/**
 * Makes loads and stores of each copy and clear, so that a struct can live in registers and in lanes. Those that the back
 * end monitors stay whole, as copying an unset field is no fault.
 *
 * Needs:  resolved pointers.
 *
 *   copy 8 bytes [p] = [q];   =>   a, b = load [q]; store [p] = a, b;
 */
import { apply, assign, compare, constant, offset, placeOf, pointerTo, read, u32 } from '../ir/build';
import type { Block, Clear, Copy, Expr, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';

/** More become a loop. */
const MAX_PIECES = 64;
const SCALARS_IN_PIECE = 4;

export const expandCopies: Pass = {
  name: 'expand-copies',
  isFor: ({ isSerial }) => isSerial,
  run(entry, { specialisation }) {
    if (specialisation?.monitored) return entry;
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) =>
        each.kind === 'copy' || each.kind === 'clear' ? inPieces(each) : each,
      ),
    );
  },
};

export function inPieces(statement: Copy | Clear): Block {
  const { size, align, location } = statement;
  const unit = [4, 2].find((each) => align >= each && size % each === 0) ?? 1;
  const type = unit === 4 ? 'u32' : unit === 2 ? 'u16' : 'u8';
  const piece = (at: Expr, count: number): Block => {
    const accessAt = (pointer: Expr) => {
      const { region, bytes } = placeOf(pointer);
      return {
        pointer: offset(pointerTo(region), apply('add', bytes, at)),
        align: unit,
        location,
        volatile: false,
      };
    };
    const targets = Array.from({ length: count }, (): Local => ({ name: 'copied', type }));
    const values = targets.map((target) => (statement.kind === 'copy' ? read(target) : constant(type, 0)));
    const store: Statement = { kind: 'store', ...accessAt(statement.pointer), values };
    return statement.kind === 'copy'
      ? [{ kind: 'load', ...accessAt(statement.source), targets }, store]
      : [store];
  };

  const step = unit * SCALARS_IN_PIECE;
  const whole = size - (size % step);
  const rest = whole < size ? piece(u32(whole), (size - whole) / unit) : [];
  if (whole <= MAX_PIECES * step) {
    const pieces = Array.from({ length: whole / step }, (_, at) => piece(u32(at * step), SCALARS_IN_PIECE));
    return [...pieces.flat(), ...rest];
  }
  const done: Local = { name: 'done', type: 'u32' };
  const body = [...piece(read(done), SCALARS_IN_PIECE), assign(done, apply('add', read(done), u32(step)))];
  return [
    assign(done, u32(0)),
    { kind: 'loop', body, continuing: [], exitIf: compare('eq', read(done), u32(whole)) },
    ...rest,
  ];
}
