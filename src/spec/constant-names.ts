/** From values back to the names of constants, for people to read. */
import { CL } from './constants';

/** Enumerants are unique from here on, but for aliases. Below lie flags and small numbers that many groups share. */
const FIRST_ENUMERANT = CL.PLATFORM_PROFILE;

const constants = Object.entries<number>(CL);

/** @param members Picks the group of constants, which a value below the enumerants needs. */
export function constantName(value: number, members?: RegExp): string | undefined {
  const found = constants.find(
    ([name, own]) => own === value && (members ? members.test(name) : value >= FIRST_ENUMERANT),
  );
  return found && `CL_${found[0]}`;
}

/** For a message: the name, or else the number in hexadecimal. */
export function describeConstant(value: number): string {
  return constantName(value) ?? `0x${value.toString(16)}`;
}

/** Such as `CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR`. Bits without a name stay in hexadecimal. */
export function flagNames(bits: number, members: RegExp): string {
  const names: string[] = [];
  let unnamed = BigInt(bits);
  for (let bit = 1n; bit <= unnamed; bit <<= 1n) {
    const name = unnamed & bit ? constantName(Number(bit), members) : undefined;
    if (!name) continue;
    names.push(name);
    unnamed ^= bit;
  }
  if (unnamed > 0n) names.push(`0x${unnamed.toString(16)}`);
  return names.join(' | ') || '0';
}
