/** 64-bit integers as pairs of int32, which V8 keeps in registers where it would allocate a BigInt. */
import type { Operation } from '../../ir/ir';
import type { Output, Words } from './operations';

export function longOperation(op: Operation, signed: boolean, a: Words, b: Words, out: Output): Words {
  const [aLow, aHigh] = a as [string, string];
  const [bLow, bHigh] = b as [string, string];
  const words = (...codes: string[]): Words => codes.map((code) => out.temporary(code));
  const high = (word: string): string => (signed ? word : `(${word} >>> 0)`);
  const below = (x: Words, y: Words, lowTest = '<'): string =>
    `${x[1]} === ${y[1]} ? ${x[0]} >>> 0 ${lowTest} ${y[0]} >>> 0 : ${high(x[1]!)} < ${high(y[1]!)}`;

  switch (op) {
    case 'add': {
      const low = out.temporary(`${aLow} + ${bLow} | 0`);
      const carry = `((${aLow} & ${bLow} | (${aLow} | ${bLow}) & ~${low}) >>> 31)`;
      return [low, out.temporary(`${aHigh} + ${bHigh} + ${carry} | 0`)];
    }
    case 'sub': {
      const low = out.temporary(`${aLow} - ${bLow} | 0`);
      const borrow = `((~${aLow} & ${bLow} | (~${aLow} | ${bLow}) & ${low}) >>> 31)`;
      return [low, out.temporary(`${aHigh} - ${bHigh} - ${borrow} | 0`)];
    }
    case 'neg':
      return longOperation('sub', signed, ['0', '0'], a, out);
    case 'mul':
      return words(
        `imul(${aLow}, ${bLow})`,
        `mulHi(${aLow}, ${bLow}) + imul(${aLow}, ${bHigh}) + imul(${aHigh}, ${bLow}) | 0`,
      );
    case 'div':
    case 'rem':
      out.line(`divideLong(${aLow}, ${high(aHigh)}, ${bLow}, ${high(bHigh)});`);
      return op === 'div' ? words('division[0]', 'division[1]') : words('division[2]', 'division[3]');
    case 'and':
      return words(`${aLow} & ${bLow}`, `${aHigh} & ${bHigh}`);
    case 'or':
      return words(`${aLow} | ${bLow}`, `${aHigh} | ${bHigh}`);
    case 'xor':
      return words(`${aLow} ^ ${bLow}`, `${aHigh} ^ ${bHigh}`);
    case 'not':
      return words(`~${aLow}`, `~${aHigh}`);
    // JavaScript takes a count modulo 32, so the bits that cross over move in two steps, and ~n stands for 31 - n.
    case 'shl':
      return words(
        `${bLow} & 32 ? 0 : ${aLow} << ${bLow}`,
        `${bLow} & 32 ? ${aLow} << ${bLow} : ${aHigh} << ${bLow} | ${aLow} >>> 1 >>> ~${bLow}`,
      );
    case 'shr': {
      const shifted = out.temporary(`${aHigh} ${signed ? '>>' : '>>>'} ${bLow} | 0`);
      return words(
        `${bLow} & 32 ? ${shifted} : ${aLow} >>> ${bLow} | ${aHigh} << 1 << ~${bLow}`,
        `${bLow} & 32 ? ${signed ? `${aHigh} >> 31` : '0'} : ${shifted}`,
      );
    }
    case 'eq':
      return words(`${aLow} === ${bLow} && ${aHigh} === ${bHigh}`);
    case 'ne':
      return words(`${aLow} !== ${bLow} || ${aHigh} !== ${bHigh}`);
    case 'lt':
      return words(below(a, b));
    case 'le':
      return words(below(a, b, '<='));
    case 'min':
    case 'max': {
      const takesB = out.temporary(op === 'min' ? below(b, a) : below(a, b));
      return words(`${takesB} ? ${bLow} : ${aLow}`, `${takesB} ? ${bHigh} : ${aHigh}`);
    }
    default:
      throw new Error(`The operation ${op} does not take 64-bit integers.`);
  }
}
