import { isRecord } from '../../frontend/decode/is-record';
import type { Device } from '../../objects/device';
import { mismatch, requireFloatRange, requireOptions, requireRecord } from './checks';
import { refusal } from './errors';

/** A number is an `int` and a BigInt a `long`, whatever their values. Other types are named. Text is passed as it is. */
export type Define =
  | number
  | bigint
  | boolean
  | string
  | { readonly float: number }
  | { readonly double: number }
  | { readonly uint: number | bigint }
  | { readonly ulong: number | bigint };

/** Macros, which serve as specialization constants. */
export type Defines = Readonly<Record<string, Define>>;

export interface BuildOptions {
  readonly defines?: Defines;
  /** As for `clBuildProgram`, such as `-cl-std=CL3.0`. */
  readonly options?: string;
}

/** @internal Equal for equal defines, in whatever order. */
export function optionText(given: BuildOptions, device: Device): string {
  const { defines = {}, options = '' } = requireOptions(given, 'the build options', ['defines', 'options']);
  requireRecord(defines, 'defines');
  if (typeof options !== 'string') throw mismatch('options', 'a string', options);
  const words = Object.keys(defines)
    .sort()
    .map((name) => {
      if (!/^[A-Za-z_]\w*$/.test(name)) throw refusal(`defines has "${name}", which is not a macro's name`);
      return `-D ${name}=${literalOf(defines[name], `defines.${name}`, device)}`;
    });
  return [options, ...words].join(' ').trim();
}

/** @internal Later changes to the user's objects do not reach it. */
export function copyOfOptions({ defines = {}, ...rest }: BuildOptions): BuildOptions {
  const entries = Object.entries(defines).map(([name, value]) => [
    name,
    isRecord(value) ? { ...value } : value,
  ]);
  return { ...rest, defines: Object.fromEntries(entries) };
}

function literalOf(value: unknown, name: string, device: Device): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value === 'bigint') return integerLiteral(value, 'long', name);
  if (typeof value === 'number') {
    if (Number.isInteger(value)) return integerLiteral(value, 'int', name);
    throw refusal(
      `${name} is ${value}, but a plain number is an int and must be whole. Give { float: ${value} } or { double: ${value} }`,
    );
  }
  // Drivers disagree on quoting, so a space could start another option.
  if (typeof value === 'string' && /^[^\s"'\\]+$/.test(value)) return value;
  const [entry, ...others] = isRecord(value) ? Object.entries(value as object) : [];
  if (entry && others.length === 0) {
    const [type, content] = entry;
    if (type === 'uint' || type === 'ulong') return integerLiteral(content, type, `${name}.${type}`);
    if (type === 'double' && !device.info.DEVICE_DOUBLE_FP_CONFIG)
      throw refusal(`${name} is a double, but the device has none. Give a { float }`);
    if (type === 'float' || type === 'double') return floatingLiteral(content, type, `${name}.${type}`);
  }
  throw mismatch(
    name,
    'a whole number, a BigInt, a boolean, one of { float }, { double }, { uint } and { ulong }, or text without spaces, quotes and backslashes',
    value,
  );
}

const integerTypes = {
  int: {
    least: -(2n ** 31n),
    most: 2n ** 31n - 1n,
    suffix: '',
    advice: '. Give a BigInt for a long, or a { uint }',
  },
  long: {
    least: -(2n ** 63n),
    most: 2n ** 63n - 1n,
    suffix: 'L',
    advice: '. A { ulong } holds up to 2^64 - 1',
  },
  uint: { least: 0n, most: 2n ** 32n - 1n, suffix: 'U', advice: '' },
  ulong: { least: 0n, most: 2n ** 64n - 1n, suffix: 'UL', advice: '' },
};

function integerLiteral(value: unknown, type: keyof typeof integerTypes, name: string): string {
  if (typeof value !== 'bigint' && !Number.isInteger(value)) throw mismatch(name, 'a whole number', value);
  const { least, most, suffix, advice } = integerTypes[type];
  const whole = BigInt(value as number | bigint);
  if (whole < least || whole > most) throw refusal(`${name} is ${value}, which no ${type} holds${advice}`);
  // C has no negative literals, and the least value's magnitude would take a wider type.
  return whole < 0 && whole === least ? `(${whole + 1n}${suffix}-1)` : `${whole}${suffix}`;
}

function floatingLiteral(value: unknown, type: 'float' | 'double', name: string): string {
  if (typeof value !== 'number') throw mismatch(name, 'a number', value);
  if (type === 'float') requireFloatRange(value, name);
  const rounded = type === 'float' ? Math.fround(value) : value;
  if (Number.isNaN(rounded)) return `((${type})NAN)`;
  const sign = rounded < 0 || Object.is(rounded, -0) ? '-' : '';
  if (!Number.isFinite(rounded)) return `((${type})${sign}INFINITY)`;
  return `${sign}${Math.abs(rounded).toExponential()}${type === 'float' ? 'f' : ''}`;
}
