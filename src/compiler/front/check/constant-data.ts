/** Works out the bytes of the variables that are known at build time. */
import { sizeOf, writeScalar } from '../../ir/scalar';
import { MAX_CONSTANT_SIZE } from '../parse/limits';
import { addressIn, addressOfObject } from './addresses';
import type { Checker } from './checker';
import type { ConstantData, Expression, Piece, Variable } from './tree';
import { isAggregate, sizeOfType } from './types';

/** A private `const` table up to this size is built once, not by each work-item. */
const MAX_SHARED_TABLE_SIZE = 4096;

/** Gives an initialised variable its `lanes` and `data` where it can, and insists on it in constant and global memory. */
export function fixAtBuildTime(checker: Checker, variable: Variable): void {
  const { type, pieces = [], location } = variable;
  const size = sizeOfType(type);
  const isGlobal = type.space === 'global';
  const isConstant = type.space === 'constant';
  const isFixed = isConstant || (type.isConst && !type.isVolatile) || type.kind === 'sampler';
  const only = pieces[0]?.value;
  if (isFixed && !isAggregate(type) && only?.kind === 'constant') variable.lanes = only.lanes;
  if (!isConstant && !isGlobal && !(isFixed && isAggregate(type) && size <= MAX_SHARED_TABLE_SIZE)) return;
  if (size > MAX_CONSTANT_SIZE) {
    checker.reject(
      location,
      `'${variable.name}' takes ${size} bytes, but the limit for a ${isGlobal ? 'global variable' : 'constant'} is ${MAX_CONSTANT_SIZE}`,
    );
  }
  const writer = new DataWriter(size, isGlobal);
  const unknown = pieces.find((piece) => !writer.write(piece));
  if (!unknown) variable[isGlobal ? 'initial' : 'data'] = writer;
  else if (isConstant || isGlobal)
    checker.reject(unknown.value!.location, 'initializer element is not a compile-time constant');
}

class DataWriter implements ConstantData {
  readonly bytes: Uint8Array;
  readonly pointers = new Map<number, { target: Variable; offset: number }>();

  /** @param takesGlobals Whether it may point to variables in global memory, whose addresses a constant cannot hold. */
  constructor(
    size: number,
    private readonly takesGlobals: boolean,
  ) {
    this.bytes = new Uint8Array(size);
  }

  /** False if the piece is only known at run time. */
  write({ offset: at, size, value }: Piece): boolean {
    this.bytes.fill(0, at, at + size);
    for (let byte = at; this.pointers.size > 0 && byte < at + size; byte++) this.pointers.delete(byte);
    if (!value) return true;
    if (value.kind === 'constant') {
      value.lanes.forEach(({ type, value: lane }, index) => {
        writeScalar(this.bytes, at + index * sizeOf(type), type, lane);
      });
      return true;
    }
    if (value.kind === 'load') return this.copy(at, size, value.object);
    const address = addressIn(value);
    if (!address || (address.target?.type.space === 'global' && !this.takesGlobals)) return false;
    const { target, offset } = address;
    if (target) this.pointers.set(at, { target, offset });
    else if (size === 8) writeScalar(this.bytes, at, 'u64', BigInt(offset));
    else writeScalar(this.bytes, at, 'u32', offset);
    return true;
  }

  private copy(at: number, size: number, object: Expression): boolean {
    if (object.kind === 'literal' && !object.variable.data) {
      return object.variable.pieces!.every((piece) => this.write({ ...piece, offset: at + piece.offset }));
    }
    const { target, offset = 0 } = addressOfObject(object) ?? {};
    if (!target?.data || offset < 0 || offset + size > target.data.bytes.length) return false;
    const { bytes, pointers } = target.data;
    this.bytes.set(bytes.subarray(offset, offset + size), at);
    for (let byte = 0; pointers.size > 0 && byte < size; byte++) {
      const pointer = pointers.get(offset + byte);
      if (pointer) this.pointers.set(at + byte, pointer);
    }
    return true;
  }
}
