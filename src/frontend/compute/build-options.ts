import { mismatch, requireOptions, requireRecord } from './checks';
import { refusal } from './errors';

/** Macros, which serve as specialization constants. */
export type Defines = Readonly<Record<string, number | bigint | boolean | string>>;

export interface BuildOptions {
  readonly defines?: Defines;
  /** As for `clBuildProgram`, such as `-cl-std=CL3.0`. */
  readonly options?: string;
}

/** @internal Equal for equal defines, in whatever order. */
export function optionText(given: BuildOptions): string {
  const { defines = {}, options = '' } = requireOptions(given, 'the build options', ['defines', 'options']);
  requireRecord(defines, 'defines');
  if (typeof options !== 'string') throw mismatch('options', 'a string', options);
  const words = Object.keys(defines)
    .sort()
    .map((name) => {
      if (!/^[A-Za-z_]\w*$/.test(name)) throw refusal(`defines has "${name}", which is not a macro's name`);
      return `-D ${name}=${literalOf(defines[name], `defines.${name}`)}`;
    });
  return [options, ...words].join(' ').trim();
}

function literalOf(value: unknown, name: string): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value === 'number') return numberLiteral(value);
  if (typeof value === 'bigint' && value > -(2n ** 63n) && value < 2n ** 64n) {
    return `${value}${value < 2n ** 63n ? 'L' : 'UL'}`;
  }
  // Drivers disagree on quoting, so a space could start another option.
  if (typeof value === 'string' && /^[^\s"'\\]+$/.test(value)) return value;
  throw mismatch(
    name,
    'a number, a 64-bit BigInt, a boolean, or text without spaces, quotes and backslashes',
    value,
  );
}

function numberLiteral(value: number): string {
  if (Number.isNaN(value)) return 'NAN';
  if (!Number.isFinite(value)) return value > 0 ? 'INFINITY' : '-INFINITY';
  return Number.isSafeInteger(value) ? String(value) : value.toExponential();
}
