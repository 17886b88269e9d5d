/** How scalars look in WGSL. Bytes and shorts are held in 32 bits, already extended. */
import type { ConstantValue, ScalarType } from '../../ir/ir';
import { isSigned, sizeOf } from '../../ir/scalar';
import { notLowered } from '../not-lowered';

export function wgslType(type: ScalarType): string {
  if (type === 'bool' || type === 'f32') return type;
  if (type === 'ptr' || sizeOf(type) > 4) throw notLowered('WGSL', `a value of type ${type}`);
  return isSigned(type) ? 'i32' : 'u32';
}

export function integerLiteral(type: ScalarType, value: ConstantValue): string {
  if (isSigned(type)) return value < 0 ? `i32(${value})` : `${value}i`;
  return value > 0xffff ? `0x${value.toString(16)}u` : `${value}u`;
}

/** The shortest decimal that reads back as this finite float. */
export function floatLiteral(value: number): string {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const shortest = Number(value.toPrecision(digits));
  // WGSL refuses a decimal above the largest float, even one that would round down to it.
  const text = `${Math.abs(shortest) > 3.4e38 ? value : shortest}f`;
  return value < 0 ? `(${text})` : text;
}

/** Wraps a 32-bit result back into the range of a byte or short. */
export function narrow(type: ScalarType, code: string): string {
  const spare = 32 - 8 * sizeOf(type);
  if (type === 'bool' || spare <= 0) return code;
  return isSigned(type)
    ? `((${code} << ${spare}u) >> ${spare}u)`
    : `(${code} & ${integerLiteral('u32', -1 >>> spare)})`;
}

/** The same bits as another of i32, u32 and f32. */
export function reinterpret(to: ScalarType, from: ScalarType, code: string): string {
  if (to === from) return code;
  return `${to === 'f32' || from === 'f32' ? `bitcast<${to}>` : to}(${bare(code)})`;
}

/** Without the parentheses that enclose all of it, for places that need none. */
export function bare(code: string): string {
  if (code[0] !== '(') return code;
  for (let at = 0, depth = 0; at < code.length; at++) {
    if (code[at] === '(') depth++;
    else if (code[at] === ')' && --depth === 0) return at === code.length - 1 ? code.slice(1, -1) : code;
  }
  return code;
}
