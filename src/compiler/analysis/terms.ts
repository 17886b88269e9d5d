/** Builds the arithmetic of a `Proof`, and works it out along the way for the launch at hand. */
import {
  type LaunchNumber,
  type LaunchNumbers,
  type Proof,
  type Step,
  TERM_OPERATIONS,
  type TermOperation,
} from '../proof';

interface Computed {
  readonly id: number;
  readonly value: number;
  readonly from: LaunchNumber | readonly [TermOperation, Term, Term];
}

export type Term = number | Computed;

export const currentValue = (term: Term): number => (typeof term === 'number' ? term : term.value);
const keyOf = (term: Term): string | number => (typeof term === 'number' ? term : `#${term.id}`);

export class Terms {
  private readonly known = new Map<string, Computed>();

  /** @param numbers Without them, only constants are known. */
  constructor(private readonly numbers: LaunchNumbers | undefined) {}

  number(source: LaunchNumber): Term | null {
    return this.numbers ? this.make(Object.values(source).join(), this.numbers(source), source) : null;
  }

  add(a: Term, b: Term): Term {
    return a === 0 ? b : b === 0 ? a : this.operation('add', a, b);
  }

  sub(a: Term, b: Term): Term {
    return this.add(a, this.mul(b, -1));
  }

  mul(a: Term, b: Term): Term {
    return a === 1 || b === 0 ? b : b === 1 || a === 0 ? a : this.operation('mul', a, b);
  }

  min(a: Term, b: Term): Term {
    return a === b ? a : this.operation('min', a, b);
  }

  max(a: Term, b: Term): Term {
    return a === b ? a : this.operation('max', a, b);
  }

  floorDiv(a: Term, b: Term): Term {
    return b === 1 ? a : this.operation('floorDiv', a, b);
  }

  /** `term`, for the launches in which `margin` is not negative. */
  given(term: Term, margin: Term): Term {
    return typeof margin === 'number' && margin >= 0 ? term : this.operation('given', term, margin);
  }

  private operation(name: TermOperation, a: Term, b: Term): Term {
    const value = TERM_OPERATIONS[name](currentValue(a), currentValue(b));
    if (typeof a === 'number' && typeof b === 'number') return value;
    return this.make(`${name} ${keyOf(a)} ${keyOf(b)}`, value, [name, a, b]);
  }

  private make(key: string, value: number, from: Computed['from']): Computed {
    if (!this.known.has(key)) this.known.set(key, { id: this.known.size, value, from });
    return this.known.get(key)!;
  }

  /** With only the steps that these two need. */
  proofOf(condition: Term, work: Term): Proof {
    const needed = new Set([condition, work]);
    for (const term of needed)
      if (typeof term !== 'number' && !('kind' in term.from)) needed.add(term.from[1]).add(term.from[2]);
    const constants = [...needed].filter((term) => typeof term === 'number');
    const computed = [...needed].filter((term) => typeof term !== 'number').sort((a, b) => a.id - b.id);
    const [given, derived] = [true, false].map((isGiven) =>
      computed.filter(({ from }) => 'kind' in from === isGiven),
    );
    const places = new Map([...given!, ...constants, ...derived!].map((term, at) => [term, at]));
    const steps = derived!.map(({ from }): Step => {
      const [operation, a, b] = from as readonly [TermOperation, Term, Term];
      return { operation, a: places.get(a)!, b: places.get(b)! };
    });
    const numbers = given!.map(({ from }) => from as LaunchNumber);
    return { numbers, constants, steps, condition: places.get(condition)!, work: places.get(work)! };
  }
}
