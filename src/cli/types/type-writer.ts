/** Writes OpenCL C types as TypeScript, and collects the declarations of the structs among them. */

import { namedFields } from '../../compiler/front/check/signatures';
import {
  type Element,
  type Field,
  heldBy,
  innermostElement,
  type NumberType,
  numberType,
  type RecordDeclaration,
  type RecordType,
  sizeOfType,
  type Type,
} from '../../compiler/front/check/types';
import { identifierOf, propertyOf, quoted, RESERVED_WORDS } from './syntax';

const arrays: Readonly<Record<Element, string>> = {
  bool: 'Uint8Array',
  char: 'Int8Array',
  uchar: 'Uint8Array | Uint8ClampedArray',
  short: 'Int16Array',
  ushort: 'Uint16Array',
  int: 'Int32Array',
  uint: 'Uint32Array',
  long: 'BigInt64Array',
  ulong: 'BigUint64Array',
  half: 'Uint16Array',
  float: 'Float32Array',
  double: 'Float64Array',
};

/** What the module itself declares or uses. */
const OWN_NAMES = ['compute', 'Kernels', 'source', 'Object', 'exports', 'require', 'module'];

export class TypeWriter {
  /** Each struct's comes after those of its fields. */
  readonly declarations: string[] = [];
  private readonly structs = new Map<RecordDeclaration, string | null>();
  private readonly taken = new Set([
    ...RESERVED_WORDS,
    ...OWN_NAMES,
    ...Object.values(arrays).flatMap((names) => names.split(' | ')),
  ]);

  /** What a kernel takes for a parameter. */
  argument(type: Type, name: string): string {
    if (type.kind === 'sampler') return 'compute.Sampler';
    if (type.kind === 'image')
      return (type.access ?? 'read_only') === 'read_only' ? 'compute.ReadImage' : 'compute.WriteImage';
    if (type.kind === 'pointer') {
      const { space, isConst } = type.target;
      const array = this.arrayOf(innermostElement(type.target), name);
      if (space === 'local') return `compute.LocalAccessor<${array}>`;
      return `compute.${isConst || space === 'constant' ? 'ConstPointer' : 'Pointer'}<${array}>`;
    }
    if (type.kind === 'record') return `compute.Value<${this.struct(type, name) ?? 'Uint8Array'}>`;
    const { element, lanes } = numberOf(type);
    if (lanes === 1) return /half|float|double/.test(element) ? 'compute.Value<number>' : 'compute.Integer';
    return `compute.Value<readonly ${tupleOf(element.endsWith('long') ? 'number | bigint' : 'number', lanes)}>`;
  }

  private arrayOf(element: Type, name: string): string {
    if (element.kind === 'void') return 'compute.HostArray';
    if (element.kind !== 'record') return arrays[numberOf(element).element];
    const struct = this.struct(element, name);
    return struct ? `${struct}[]` : 'compute.HostArray';
  }

  /**
   * The name under which a struct is exported. Null if it is not defined, or if its fields overlap: a union that was
   * read as an object could not say which field to write back.
   */
  private struct({ record, alias }: RecordType, fallback: string): string | null {
    if (this.structs.has(record)) return this.structs.get(record)!;
    const fields = record.layout && namedFields(record);
    const name = fields && !overlap(fields) ? this.newName(alias ?? record.tag ?? fallback) : null;
    this.structs.set(record, name);
    if (!fields || !name) return null;
    const written = fields.map((field) => this.field(field, name));
    this.declarations.push(
      [
        `export interface ${name} extends compute.Struct<'${name}'> {`,
        ...written.map(({ property }) => `  ${property};`),
        '}',
        `export const ${name}: compute.StructType<${name}> = compute.defineStruct('${name}', ${record.layout!.size}, [`,
        ...written.map(({ layout }) => `  ${layout},`),
        ']);',
      ].join('\n'),
    );
    return name;
  }

  private field({ name, offset, type }: Field, owner: string): { property: string; layout: string } {
    const lengths: number[] = [];
    for (let part = type; part.kind === 'array'; part = part.element) lengths.push(part.length ?? 0);
    const [value, stored] = this.element(innermostElement(type), `${owner}_${name}`);
    return {
      property: `${propertyOf(name)}: ${value}${'[]'.repeat(lengths.length)}`,
      layout: `[${[quoted(name), offset, stored, ...lengths].join(', ')}]`,
    };
  }

  private element(type: Type, fallback: string): [value: string, stored: string | number] {
    if (type.kind === 'record') {
      const struct = this.struct(type, fallback);
      return struct ? [struct, struct] : ['Uint8Array', sizeOfType(type)];
    }
    const { element, lanes } = numberOf(type);
    const lane = element.endsWith('long') ? 'bigint' : 'number';
    const stored = element === 'bool' ? 'uchar' : element;
    return lanes === 1 ? [lane, `'${stored}'`] : [tupleOf(lane, lanes), `'${stored}${lanes}'`];
  }

  private newName(wanted: string): string {
    let name = identifierOf(wanted);
    while (this.taken.has(name)) name += '_';
    this.taken.add(name);
    return name;
  }
}

/** A pointer in memory is an integer to the host. */
function numberOf(type: Type): NumberType {
  const held = heldBy(type);
  return held.kind === 'number' ? held : numberType(sizeOfType(type) === 8 ? 'ulong' : 'uint');
}

const tupleOf = (lane: string, lanes: number): string => `[${Array(lanes).fill(lane).join(', ')}]`;

const overlap = (fields: readonly Field[]): boolean =>
  fields.some(({ offset, type }, at) => offset + sizeOfType(type) > (fields[at + 1]?.offset ?? Infinity));
