/** Works out where a pointer points, if that is known at build time. */
import { integerValue } from './fold';
import type { Address, Expression } from './tree';
import { sizeOfType } from './types';

const moved = (address: Address | null, bytes: number): Address | null =>
  address && { target: address.target, offset: address.offset + bytes };

export function addressIn(pointer: Expression): Address | null {
  let [node, bytes] = [pointer, 0];
  while (node.type.kind === 'pointer' && (node.kind === 'convert' || node.kind === 'binary')) {
    if (node.kind === 'convert') {
      node = node.left;
      continue;
    }
    const [base, other] =
      node.left.type.kind === 'pointer' ? [node.left, node.right] : [node.right, node.left];
    const index = integerValue(other);
    if (index === null) return null;
    bytes += Number(node.operator === '-' ? -index : index) * sizeOfType(node.type.target);
    node = base;
  }
  if (node.kind === 'address') return moved(addressOfObject(node.object), bytes);
  if (node.kind === 'load' && node.type.kind === 'pointer') {
    const holder = addressOfObject(node.object);
    return moved(holder?.target?.data?.pointers.get(holder.offset) ?? null, bytes);
  }
  const number = integerValue(node);
  return number === null ? null : { target: null, offset: Number(number) + bytes };
}

export function addressOfObject(object: Expression): Address | null {
  switch (object.kind) {
    case 'variable':
    case 'literal':
      return object.type.space === 'constant' || object.type.space === 'global'
        ? { target: object.variable, offset: 0 }
        : null;
    case 'dereference':
      return addressIn(object.pointer);
    case 'member':
      return moved(addressOfObject(object.base), object.offset);
    case 'element': {
      const index = integerValue(object.index);
      return index === null
        ? null
        : moved(addressOfObject(object.base), Number(index) * sizeOfType(object.type));
    }
    default:
      return null;
  }
}
