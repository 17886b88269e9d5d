/** The block of values that the back end passes to each dispatch. Only what the shader reads is in it. */
import { roundUp } from '../../common/size3';
import type { KernelSignature } from '../signature';
import type { ParameterSource, WgslKernel } from './interface';
import type { Names } from './names';

interface Field {
  readonly source: ParameterSource;
  readonly name: string;
  readonly words: number;
  readonly type: 'u32' | 'f32' | 'array';
}

const namedBits = new Map([
  [0, 'zero'],
  [0x8000_0000, 'minus_zero'],
  [0x3f80_0000, 'one'],
  [0xbf80_0000, 'minus_one'],
  [0x7f80_0000, 'infinity'],
  [0x7fc0_0000, 'nan'],
]);

const wordName = (field: Field, at: number): string => (field.words > 1 ? `${field.name}w${at}` : field.name);

export class Parameters {
  private readonly fields = new Map<string, Field>();

  constructor(
    private readonly signature: KernelSignature,
    private readonly names: Names,
  ) {}

  word(source: Exclude<ParameterSource, { kind: 'argument' | 'constant' }>): string {
    const owner = 'index' in source ? this.signature.parameters[source.index]!.name : source.value;
    const detail =
      source.kind === 'launch'
        ? 'XYZ'[source.dimension]
        : source.kind === 'image'
          ? source.property
          : source.kind;
    return `params.${this.field(source, `${owner}_${detail}`, 1, 'u32').name}`;
  }

  /** A float whose value the driver cannot see. */
  opaque(value: number): string {
    const bits = new Uint32Array(Float32Array.of(value).buffer)[0]!;
    return this.opaqueBits(Number.isNaN(value) ? 0x7fc0_0000 : bits);
  }

  opaqueBits(bits: number): string {
    const hint = namedBits.get(bits) ?? `x${bits.toString(16)}`;
    return `params.${this.field({ kind: 'constant', bits }, hint, 1, 'f32').name}`;
  }

  /** The u32 that holds the byte at `offset` of a by-value argument. */
  argumentWord(index: number, offset: number): string {
    const { name, layout } = this.signature.parameters[index]!;
    const size = layout?.size ?? 4;
    const field = this.field({ kind: 'argument', index, size }, name, Math.ceil(size / 4), 'u32');
    return `params.${wordName(field, offset >> 2)}`;
  }

  /** A by-value argument as an array of vec4u. */
  argumentArray(index: number): string {
    const { name, layout } = this.signature.parameters[index]!;
    const size = layout!.size;
    return `params.${this.field({ kind: 'argument', index, size }, name, roundUp(size, 16) / 4, 'array').name}`;
  }

  private field(source: ParameterSource, hint: string, words: number, type: Field['type']): Field {
    const key = `${JSON.stringify(source)}${type}`;
    if (!this.fields.has(key)) this.fields.set(key, { source, name: this.names.fresh(hint), words, type });
    return this.fields.get(key)!;
  }

  declare(immediateBytes: number, binding: number): { code: string; layout: WgslKernel['parameters'] } {
    // Arrays come first because they must be aligned to 16.
    const ordered = [...this.fields.values()].sort(
      (a, b) => Number(b.type === 'array') - Number(a.type === 'array'),
    );
    let size = 0;
    const fields = ordered.map(({ source, words }) => {
      size += 4 * words;
      return { source, offset: size - 4 * words };
    });
    size = roundUp(size, 16);
    if (size === 0) return { code: '', layout: { binding: null, size, fields } };

    const members = ordered.flatMap((field) =>
      field.type === 'array'
        ? [`  ${field.name}: array<vec4u, ${field.words / 4}>,`]
        : Array.from({ length: field.words }, (_, at) => `  ${wordName(field, at)}: ${field.type},`),
    );
    const immediate = size <= immediateBytes && ordered[0]!.type !== 'array';
    const variable = immediate ? 'var<immediate>' : `@group(0) @binding(${binding}) var<uniform>`;
    return {
      code: ['struct Params {', ...members, '}', `${variable} params: Params;`].join('\n'),
      layout: { binding: immediate ? null : binding, size, fields },
    };
  }
}
