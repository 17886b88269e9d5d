import { accessOf, type Type } from './types';

/** A type without its qualifiers or the name of any typedef. */
export function baseName(type: Type): string {
  switch (type.kind) {
    case 'number':
      return type.lanes > 1 ? `${type.element}${type.lanes}` : type.element;
    case 'record':
      return `${type.record.keyword} ${type.record.tag ?? '(unnamed)'}`;
    case 'void':
      return 'void';
    case 'pointer':
    case 'array':
      return spell({ ...type, alias: undefined });
    default:
      return type.name;
  }
}

/** A type as C writes it around `declarator`. */
export function spell(type: Type, declarator = ''): string {
  if (!type.alias && type.kind === 'array') return spell(type.element, `${declarator}[${type.length ?? ''}]`);
  if (!type.alias && type.kind === 'pointer') {
    const inner = `*${[...qualifierWords(type), declarator].filter(Boolean).join(' ')}`;
    return spell(type.target, type.target.kind === 'array' && !type.target.alias ? `(${inner})` : inner);
  }
  const access = type.kind === 'image' ? [`__${accessOf(type)}`] : [];
  const words = [...qualifierWords(type), ...access, type.alias ?? baseName(type)].join(' ');
  return declarator && declarator[0] !== '[' ? `${words} ${declarator}` : words + declarator;
}

function qualifierWords({ isConst, isVolatile, space }: Type): string[] {
  const words = [isConst && 'const', isVolatile && 'volatile', space && space !== 'generic' && `__${space}`];
  return words.filter((word) => typeof word === 'string');
}

export const quote = (type: Type): string => `'${spell(type)}'`;
