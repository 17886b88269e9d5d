/** The block of values that the back end passes to each dispatch. Only what the shader reads is in it. */
import { roundUp } from '../../../common/size3';
import type { ScalarType } from '../../ir/ir';
import { FLOAT_NAN_BITS, floatBits } from '../../ir/scalar';
import type { KernelSignature } from '../../signature';
import type { ParameterSource, WgslKernel } from './interface';
import type { Names } from './names';
import { reinterpret } from './scalars';

interface Field {
  readonly source: ParameterSource;
  readonly name: string;
  readonly words: number;
  /** Whether it is one array of vec4u, and not a member for each word. */
  readonly isArray: boolean;
  /** The type that each word was first read as. */
  readonly types: ScalarType[];
}

const namedBits = new Map([
  [0, 'zero'],
  [0x8000_0000, 'minus_zero'],
  [0x3f80_0000, 'one'],
  [0xbf80_0000, 'minus_one'],
  [0x7f80_0000, 'infinity'],
  [0xff80_0000, 'minus_infinity'],
  [FLOAT_NAN_BITS, 'nan'],
]);

const WHY_CONSTANTS = [
  '// Constants are passed in so that the driver cannot simplify float arithmetic and change its results:',
  '// fma(a, one, b) is a + b, fma(b, minus_one, a) is a - b, and fma(a, b, minus_zero) is a * b.',
];

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const wordName = ({ name, words }: Field, at: number): string => (words > 1 ? `${name}_word${at}` : name);

/** A member that is named after an argument has a number from `Names`, so it differs from all that are named here. */
export class Parameters {
  private readonly fields = new Map<string, Field>();
  /** The same fields by their bits, since nearly every float operation asks for one. */
  private readonly constants = new Map<number, Field>();

  constructor(
    private readonly signature: KernelSignature,
    private readonly names: Names,
  ) {}

  word(source: Exclude<ParameterSource, { kind: 'argument' | 'constant' }>): string {
    const field = this.field(source, 1, () => {
      if (source.kind === 'launch') return `${snakeCase(source.value)}_${'xyz'[source.dimension]}`;
      const detail = snakeCase(source.kind === 'image' ? source.property : source.kind);
      return this.names.fresh(`${this.signature.parameters[source.index]!.name}_${detail}`);
    });
    return this.read(field, 0, 'u32');
  }

  /** A float whose value the driver cannot see. */
  opaque(value: number): string {
    return this.opaqueBits(floatBits(value));
  }

  opaqueBits(bits: number, type: ScalarType = 'f32'): string {
    if (!this.constants.has(bits)) {
      const name = namedBits.get(bits) ?? `bits${bits.toString(16)}`;
      this.constants.set(
        bits,
        this.field({ kind: 'constant', bits }, 1, () => name),
      );
    }
    return this.read(this.constants.get(bits)!, 0, type);
  }

  /** The word that holds the byte at `offset` of a by-value argument, as an i32, u32 or f32. */
  argumentWord(index: number, offset: number, type: ScalarType): string {
    return this.read(this.argument(index, false), offset >> 2, type);
  }

  /** A by-value argument as an array of vec4u. */
  argumentArray(index: number): string {
    return `params.${this.argument(index, true).name}`;
  }

  private argument(index: number, isArray: boolean): Field {
    const { name, layout } = this.signature.parameters[index]!;
    const size = layout?.size ?? 4;
    const words = roundUp(size, isArray ? 16 : 4) / 4;
    return this.field({ kind: 'argument', index, size }, words, () => this.names.fresh(name), isArray);
  }

  private field(source: ParameterSource, words: number, newName: () => string, isArray = false): Field {
    const key = JSON.stringify([source, isArray]);
    if (!this.fields.has(key)) this.fields.set(key, { source, name: newName(), words, isArray, types: [] });
    return this.fields.get(key)!;
  }

  private read(field: Field, at: number, type: ScalarType): string {
    field.types[at] ??= type;
    return reinterpret(type, field.types[at], `params.${wordName(field, at)}`);
  }

  declare(immediateBytes: number, binding: number): { code: string; layout: WgslKernel['parameters'] } {
    const ordered = [...this.fields.values()].sort((a, b) => rankOf(a) - rankOf(b));
    let size = 0;
    const fields = ordered.map(({ source, words }) => {
      size += 4 * words;
      return { source, offset: size - 4 * words };
    });
    size = roundUp(size, 16);
    if (size === 0) return { code: '', layout: { binding: null, size, fields } };

    const firstConstant = ordered.find(({ source }) => source.kind === 'constant');
    const members = ordered.flatMap((field) => [
      ...(field === firstConstant ? WHY_CONSTANTS : []),
      ...membersOf(field),
    ]);
    const immediate = size <= immediateBytes && !ordered[0]!.isArray;
    const variable = immediate ? 'var<immediate>' : `@group(0) @binding(${binding}) var<uniform>`;
    return {
      code: `struct Params {\n  ${members.join('\n  ')}\n}\n${variable} params: Params;`,
      layout: { binding: immediate ? null : binding, size, fields },
    };
  }
}

/** Arrays come first because they must be aligned to 16. The rest is ordered for the reader. */
function rankOf({ isArray, source }: Field): number {
  return isArray ? 0 : source.kind === 'argument' ? 1 : source.kind === 'constant' ? 3 : 2;
}

function membersOf(field: Field): string[] {
  if (field.isArray) return [`${field.name}: array<vec4u, ${field.words / 4}>,`];
  return Array.from(
    { length: field.words },
    (_, at) => `${wordName(field, at)}: ${field.types[at] ?? 'u32'},`,
  );
}
