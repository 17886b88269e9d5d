/** Interval arithmetic on integers of up to 32 bits, for all the work-items of a launch at once. */

import type { Size3 } from '../../common/size3';
import { placeOf } from '../ir/build';
import type { Expr, Operation, ScalarType } from '../ir/ir';
import { isInteger, isLong, isSigned, sizeOf } from '../ir/scalar';
import { currentValue, type Term, type Terms } from './terms';

/** A word equals some integer in its range modulo 2^32, so sums and products need no care for wrapping. */
export type Range = readonly [least: Term, most: Term];

export const hasRange = (type: ScalarType): boolean => isInteger(type) && !isLong(type);

export function limitsOf(type: ScalarType): readonly [number, number] {
  const count = 2 ** (8 * sizeOf(type));
  return isSigned(type) ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/** Beyond this, doubles no longer hold products exactly. */
const EXACT = 2 ** 52;

export class Ranges {
  constructor(
    readonly terms: Terms,
    private readonly localSize: Size3 | null,
  ) {}

  /** Not negative if the range lies within the limits. */
  marginOf([least, most]: Range, [lowest, highest]: Range): Term {
    const { terms } = this;
    return terms.min(terms.sub(least, lowest), terms.sub(highest, most));
  }

  /** The range, for the launches in which it lies within the limits. Null if this one is not among them. */
  within(range: Range, limits: Range): Range | null {
    return this.provided(range, this.marginOf(range, limits));
  }

  provided([least, most]: Range, margin: Term): Range | null {
    return currentValue(margin) >= 0
      ? [this.terms.given(least, margin), this.terms.given(most, margin)]
      : null;
  }

  /** The values that the type reads, without wrapping. */
  as(type: ScalarType, range: Range): Range {
    return this.within(range, limitsOf(type)) ?? limitsOf(type);
  }

  union(a: Range, b: Range): Range {
    return [this.terms.min(a[0], b[0]), this.terms.max(a[1], b[1])];
  }

  sum(a: Range, b: Range): Range {
    return [this.terms.add(a[0], b[0]), this.terms.add(a[1], b[1])];
  }

  product(a: Range, b: Range): Range {
    const { terms } = this;
    if (b[0] === b[1] && typeof b[0] === 'number')
      return b[0] < 0
        ? [terms.mul(a[1], b[0]), terms.mul(a[0], b[0])]
        : [terms.mul(a[0], b[0]), terms.mul(a[1], b[0])];
    const corners = a.flatMap((x) => b.map((y) => terms.mul(x, y)));
    return [corners.reduce((x, y) => terms.min(x, y)), corners.reduce((x, y) => terms.max(x, y))];
  }

  ofLeaf(leaf: Exclude<Expr, { kind: 'op' | 'local' }>): Range {
    const { terms } = this;
    const exactly = (term: Term | null): Range => (term === null ? limitsOf(leaf.type) : [term, term]);
    switch (leaf.kind) {
      case 'constant':
        // A large uint is most often a negative offset.
        return exactly(leaf.type === 'u32' ? Number(leaf.value) | 0 : Number(leaf.value));
      case 'argument':
        return exactly(
          terms.number({ kind: 'argument', index: leaf.index, offset: leaf.offset, type: leaf.type }),
        );
      case 'size':
        return exactly(terms.number({ kind: 'size', index: leaf.index }));
      case 'image': {
        const { region } = placeOf(leaf.image);
        const { property } = leaf;
        return exactly(
          region.kind === 'argument' ? terms.number({ kind: 'image', index: region.index, property }) : null,
        );
      }
      case 'launch':
        return this.ofLaunch(leaf) ?? limitsOf('u32');
      default:
        return limitsOf('u32');
    }
  }

  private ofLaunch({ value, dimension }: Expr & { kind: 'launch' }): Range | null {
    const { terms } = this;
    const number = (name: 'globalSize' | 'enqueuedLocalSize' | 'numGroups' | 'globalOffset' | 'workDim') =>
      terms.number({ kind: 'launch', value: name, dimension });
    const counting = (first: Term | null, count: Term | null): Range | null =>
      first === null || count === null ? null : [first, terms.add(first, terms.add(count, -1))];
    const localSize = this.localSize?.[dimension] ?? number('enqueuedLocalSize');
    switch (value) {
      case 'globalId':
        return counting(number('globalOffset'), number('globalSize'));
      case 'localId':
        return counting(0, localSize);
      case 'groupId':
        return counting(0, number('numGroups'));
      case 'localSize':
        return counting(1, localSize);
      case 'subGroupSize':
        return null;
      default:
        return counting(number(value), 1);
    }
  }

  /** @param operands Null for one that has no range, such as a float. */
  ofOperation(op: Operation, type: ScalarType, from: ScalarType, operands: readonly (Range | null)[]): Range {
    const [a, b, c] = operands as [Range | null, Range | null, Range | null];
    let range: Range | null;
    if (op === 'select') range = this.union(b!, c!);
    else if (op === 'convert') range = from === 'bool' ? [0, 1] : a;
    else range = a && this.ofArithmetic(op, type, a, b!);
    if (!range) return limitsOf(type);
    if (sizeOf(type) < 4) return this.as(type, range);
    return op === 'mul' || op === 'shl'
      ? (this.within(range, [-EXACT / 2 ** 12, EXACT / 2 ** 12]) ?? limitsOf(type))
      : range;
  }

  private ofArithmetic(op: Operation, type: ScalarType, a: Range, b: Range): Range | null {
    const { terms } = this;
    const natural = (range: Range, least = 0): Range | null =>
      this.within(this.as(type, range), [least, 2 ** 32]);
    const power = (): Range | null => {
      const factor = b[0] === b[1] && typeof b[0] === 'number' && 2 ** (b[0] & (8 * sizeOf(type) - 1));
      return factor ? [factor, factor] : null;
    };
    switch (op) {
      case 'add':
        return this.sum(a, b);
      case 'sub':
        return this.sum(a, this.product(b, [-1, -1]));
      case 'neg':
        return this.product(a, [-1, -1]);
      case 'mul':
        return this.product(a, b);
      case 'shl': {
        const factor = power();
        return factor && this.product(a, factor);
      }
      case 'min':
      case 'max': {
        const [x, y] = [this.as(type, a), this.as(type, b)];
        return [terms[op](x[0], y[0]), terms[op](x[1], y[1])];
      }
      case 'shr':
      case 'div': {
        const [x, y] = [natural(a), op === 'div' ? natural(b, 1) : power()];
        if (x && !y && op === 'shr') return [0, x[1]];
        return x && y && [terms.floorDiv(x[0], y[1]), terms.floorDiv(x[1], y[0])];
      }
      case 'rem': {
        const [x, y] = [natural(a), natural(b, 1)];
        return x && y && [0, terms.min(x[1], terms.add(y[1], -1))];
      }
      case 'and': {
        const bounds = [natural(a), natural(b)].flatMap((each) => (each ? [each[1]] : []));
        return bounds.length > 0 ? [0, bounds.reduce((x, y) => terms.min(x, y))] : null;
      }
      case 'or':
      case 'xor': {
        const [x, y] = [natural(a), natural(b)];
        return x && y && [0, terms.add(x[1], y[1])];
      }
      default:
        return null;
    }
  }
}
