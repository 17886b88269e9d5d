/** Works out the bytes of the variables that are known at build time. */
import { sizeOf, writeScalar } from '../ir/scalar';
import { MAX_CONSTANT_SIZE } from '../parse/limits';
import type { Checker } from './checker';
import { integerValue } from './fold';
import type { ConstantData, Expression, Piece, Variable } from './tree';
import { isAggregate, isIntegerScalar, scalarOf, sizeOfType } from './types';

/** Without a target, the offset is a plain number. */
interface Address {
  readonly target: Variable | null;
  readonly offset: number;
}

/** A private `const` table up to this size is built once, not by each work-item. */
const MAX_SHARED_TABLE_SIZE = 4096;

/** Gives an initialised variable its `lanes` and `data` where it can, and insists on it in constant memory. */
export function fixAtBuildTime(checker: Checker, variable: Variable): void {
  const { type, pieces = [], location } = variable;
  const size = sizeOfType(type);
  const isConstant = type.space === 'constant';
  const isFixed = isConstant || (type.isConst && !type.isVolatile) || type.kind === 'sampler';
  const only = pieces[0]?.value;
  if (isFixed && !isAggregate(type) && only?.kind === 'constant') variable.lanes = only.lanes;
  if (!isConstant && !(isFixed && isAggregate(type) && size <= MAX_SHARED_TABLE_SIZE)) return;
  if (size > MAX_CONSTANT_SIZE) {
    checker.reject(
      location,
      `'${variable.name}' takes ${size} bytes, but the limit for a constant is ${MAX_CONSTANT_SIZE}`,
    );
  }
  const writer = new DataWriter(size);
  const unknown = pieces.find((piece) => !writer.write(piece));
  if (!unknown) variable.data = writer.finish();
  else if (isConstant)
    checker.reject(unknown.value!.location, 'initializer element is not a compile-time constant');
}

class DataWriter {
  private readonly bytes: Uint8Array;
  private readonly pointers = new Map<number, { target: Variable; offset: number }>();

  constructor(size: number) {
    this.bytes = new Uint8Array(size);
  }

  finish(): ConstantData {
    return { bytes: this.bytes, pointers: [...this.pointers].map(([at, address]) => ({ at, ...address })) };
  }

  /** False if the piece is only known at run time. */
  write({ offset: at, size, value }: Piece): boolean {
    this.bytes.fill(0, at, at + size);
    for (let byte = at; this.pointers.size > 0 && byte < at + size; byte++) this.pointers.delete(byte);
    // Only targets that never run code have values of `half`.
    if (!value || (value.type.kind === 'number' && value.type.element === 'half')) return true;
    if (value.kind === 'constant') {
      value.lanes.forEach(({ type, value: lane }, index) => {
        writeScalar(this.bytes, at + index * sizeOf(type), type, lane);
      });
      return true;
    }
    if (value.kind === 'load') return this.copy(at, size, value.object);
    const isPointer = value.type.kind === 'pointer';
    const address = isPointer || isIntegerScalar(value.type) ? addressIn(value) : null;
    if (!address || (address.target && !isPointer)) return false;
    if (address.target) this.pointers.set(at, { target: address.target, offset: address.offset });
    else
      writeScalar(
        this.bytes,
        at,
        size === 8 ? 'u64' : scalarOf(value.type),
        size === 8 ? BigInt(address.offset) : address.offset,
      );
    return true;
  }

  private copy(at: number, size: number, object: Expression): boolean {
    if (object.kind === 'literal' && !object.variable.data) {
      return object.variable.pieces!.every((piece) => this.write({ ...piece, offset: at + piece.offset }));
    }
    const { target, offset = 0 } = locate(object) ?? {};
    if (!target?.data || offset < 0 || offset + size > target.data.bytes.length) return false;
    this.bytes.set(target.data.bytes.subarray(offset, offset + size), at);
    for (const pointer of target.data.pointers) {
      if (pointer.at >= offset && pointer.at < offset + size) {
        this.pointers.set(at + pointer.at - offset, { target: pointer.target, offset: pointer.offset });
      }
    }
    return true;
  }
}

const moved = (address: Address | null, bytes: number): Address | null =>
  address && { target: address.target, offset: address.offset + bytes };

/** Where a pointer that is known at build time points. */
function addressIn(pointer: Expression): Address | null {
  let [node, bytes] = [pointer, 0];
  while (node.kind === 'convert' || node.kind === 'binary') {
    if (node.kind === 'binary') {
      const index = integerValue(node.right);
      if (node.type.kind !== 'pointer' || index === null) return null;
      bytes += Number(node.operator === '-' ? -index : index) * sizeOfType(node.type.target);
    } else if (node.type.kind !== 'pointer' && node !== pointer) return null;
    node = node.left;
  }
  if (node.kind === 'address') return moved(locate(node.object), bytes);
  const number = integerValue(node);
  return number === null ? null : { target: null, offset: Number(number) + bytes };
}

function locate(object: Expression): Address | null {
  switch (object.kind) {
    case 'variable':
    case 'literal':
      return object.type.space === 'constant' ? { target: object.variable, offset: 0 } : null;
    case 'dereference':
      return addressIn(object.pointer);
    case 'member':
      return moved(locate(object.base), object.offset);
    case 'element': {
      const index = integerValue(object.index);
      return index === null ? null : moved(locate(object.base), Number(index) * sizeOfType(object.type));
    }
    default:
      return null;
  }
}
