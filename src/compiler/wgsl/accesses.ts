/** Writes loads, stores and atomics on the arrays that the storage plan chose. */
import { apply, placeOf, u32 } from '../ir/build';
import type { Atomic, Expr, Load, Store } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { sizeOf } from '../ir/scalar';
import { expression } from './expressions';
import { behindGate, noteArrival } from './fences';
import { bare, reinterpret } from './scalars';
import type { Shader } from './shader';
import { elementType, type Storage, widthOf } from './storage';

/** Lines to run, and then the values of the statement's targets. */
export interface Written {
  readonly lines: string[];
  readonly values: string[];
}

/** `bytes / size` without a shift, where the offset is visibly an index times a size. */
function divideExactly(bytes: Expr, size: number): Expr | undefined {
  if (bytes.kind === 'constant')
    return Number(bytes.value) % size === 0 ? u32((Number(bytes.value) | 0) / size) : undefined;
  if (bytes.kind !== 'op') return undefined;
  const [a, b] = bytes.operands as [Expr, Expr];
  if (bytes.op === 'mul') {
    const factor = divideExactly(b, size);
    return factor && apply('mul', a, factor);
  }
  if (bytes.op !== 'add' && bytes.op !== 'sub') return undefined;
  const [left, right] = [divideExactly(a, size), divideExactly(b, size)];
  return left && right && apply(bytes.op, left, right);
}

function divide(bytes: Expr, size: number): Expr {
  // The shift drops the very bits that a sub-word access masks off.
  const isMasked =
    isOp(bytes, 'and') && bytes.operands[1]!.kind === 'constant' && bytes.operands[1]!.value === ~3 >>> 0;
  return (
    divideExactly(bytes, size) ?? apply('shr', isMasked ? bytes.operands[0]! : bytes, u32(Math.log2(size)))
  );
}

/** The words of one access. */
class Site {
  readonly storage: Storage;
  readonly lines: string[] = [];
  private readonly bytes: Expr;
  /** WGSL for the bytes from the start of the binding, if that is only known at run time. */
  private readonly start: string | null;
  private readonly firstIndices = new Map<number, string>();

  constructor(
    pointer: Expr,
    private readonly shader: Shader,
  ) {
    const { region, bytes } = placeOf(pointer);
    const { storage, start } = shader.storage.placeOf(region);
    this.storage = storage;
    this.bytes = typeof start === 'number' ? apply('add', bytes, u32(start)) : bytes;
    this.start = typeof start === 'string' ? start : null;
  }

  /** The element that lies `step` elements into an access that starts on one. */
  element(step: number, steps: number): string {
    const { name, width, fenced } = this.storage;
    const index = this.index(width, step, steps);
    return `${name}[${bare(fenced ? behindGate(index) : index)}]`;
  }

  /** The word `step` words into the access. */
  word(step: number, steps: number): string {
    const { name, width } = this.storage;
    if (width === 1) return this.element(step, steps);
    const index = this.index(1, step, Number.POSITIVE_INFINITY);
    return `${name}[${index} / ${width}u][${index} % ${width}u]`;
  }

  private index(words: number, step: number, steps: number): string {
    const { length, width } = this.storage;
    const first = divide(this.bytes, 4 * words);
    if (first.kind === 'constant' && !this.start) {
      // WGSL refuses a literal index out of range, even in code that never runs.
      const last = length ? (length * width) / words - 1 : 2 ** 31;
      return `${Math.min(Number(first.value) + step, last)}u`;
    }
    if (!this.firstIndices.has(words)) {
      const own = expression(first, this.shader);
      const code = this.start ? `(${own} + ${this.start} / ${4 * words}u)` : own;
      this.firstIndices.set(words, steps > 1 ? this.named('index', code) : code);
    }
    return step > 0 ? `(${this.firstIndices.get(words)} + ${step}u)` : this.firstIndices.get(words)!;
  }

  named(hint: string, code: string): string {
    const name = this.shader.names.fresh(hint);
    this.lines.push(`let ${name} = ${bare(code)};`);
    return name;
  }

  /** What stands for the value of an atomic operation, once any fence knows of it. */
  awaited(operation: string): string {
    if (!this.storage.fenced) return operation;
    const value = this.named('old', operation);
    this.lines.push(noteArrival(value));
    return value;
  }
}

export function writeLoad(load: Load, shader: Shader): Written {
  const site = new Site(load.pointer, shader);
  const { width, scalar, atomic } = site.storage;
  const lanes = load.targets.length;
  let words: string[];
  if (width > 1 && widthOf(load) >= width) {
    const steps = Math.ceil(lanes / width);
    const elements = Array.from({ length: steps }, (_, step) =>
      site.named('loaded', site.element(step, steps)),
    );
    words = load.targets.map((_, lane) => `${elements[Math.floor(lane / width)]}.${'xyzw'[lane % width]}`);
  } else {
    words = load.targets
      .map((_, lane) => site.word(lane, lanes))
      .map((word) => (atomic ? site.awaited(`atomicLoad(&${word})`) : word));
  }
  return { lines: site.lines, values: words.map((word) => reinterpret(load.targets[0]!.type, scalar, word)) };
}

export function writeStore(store: Store, shader: Shader): Written {
  if (sizeOf(store.values[0]!.type) < 4) return writePartOfWord(store, shader);
  const site = new Site(store.pointer, shader);
  const { width, scalar, atomic, fenced } = site.storage;
  const words = store.values.map((value) => reinterpret(scalar, value.type, expression(value, shader)));
  const steps = words.length / width;
  for (let step = 0; step < steps; step++) {
    const element = site.element(step, steps);
    const lanes = words.slice(step * width, (step + 1) * width);
    const value = width > 1 ? `${elementType(site.storage)}(${lanes.join(', ')})` : bare(lanes[0]!);
    if (fenced) site.lines.push(noteArrival(`atomicExchange(&${element}, ${value})`));
    else site.lines.push(atomic ? `atomicStore(&${element}, ${value});` : `${element} = ${value};`);
  }
  return { lines: site.lines, values: [] };
}

/**
 * Two atomic operations change a byte or short without harm to its neighbours. The first clears only the bits that end
 * up clear, so several work-items may store the same flag at once.
 */
function writePartOfWord({ pointer, values }: Store, shader: Shader): Written {
  const site = new Site(pointer, shader);
  const { region, bytes } = placeOf(pointer);
  const size = sizeOf(values[0]!.type);
  const address = site.named('address', expression(bytes, shader));
  const word = site.named('word', `&${site.element(0, 1)}`);
  const shift = site.named('shift', `(${address} & 3u) * 8u`);
  const bits = site.named('bits', `${expression(values[0]!, shader)} << ${shift}`);
  const { space, fenced } = site.storage;
  const atomics = [
    `atomicAnd(${word}, ~(${2 ** (8 * size) - 1}u << ${shift}) | ${bits})`,
    `atomicOr(${word}, ${bits})`,
  ].map((operation) => (fenced ? noteArrival(operation) : `${operation};`));
  if (!shader.variant.subgroups || region.kind !== 'argument' || space !== 'storage' || fenced)
    return { lines: [...site.lines, ...atomics], values: [] };

  // Neighbouring work-items mostly fill a word between them, and then a plain store is twice as fast. Each of them
  // makes it, so that none can run on and read its own byte before that is there.
  const joined = site.named(
    'joined',
    shader.helpers.call('join_word', address, bits, `${size}u`, shader.launch.lane()),
  );
  const whole = [`if ${joined}.x == 1u {`, `  atomicStore(${word}, ${joined}.y);`];
  return {
    lines: [...site.lines, ...whole, '} else {', ...atomics.map((line) => `  ${line}`), '}'],
    values: [],
  };
}

export function writeAtomic({ op, pointer, operands, target }: Atomic, shader: Shader): Written {
  const site = new Site(pointer, shader);
  const { scalar } = site.storage;
  const { type } = target;
  const place = `&${site.element(0, 1)}`;
  const codes = operands.map((operand) => reinterpret(scalar, type, expression(operand, shader)));
  const result = (old: string): Written => ({
    lines: site.lines,
    values: [reinterpret(type, scalar, site.awaited(old))],
  });

  const hasWrongSign = (op === 'min' || op === 'max') && type !== scalar;
  if (op !== 'compareExchange' && !hasWrongSign) {
    return result(`atomic${op[0]!.toUpperCase()}${op.slice(1)}(${place}, ${bare(codes[0]!)})`);
  }

  // WGSL's exchange may fail for no reason, and its min and max follow the array's sign, so both of these retry.
  const [word, old] = [site.named('word', place), shader.names.fresh('old')];
  const [first, second] = codes.map((code) => site.named('operand', code));
  const chosen = `${scalar}(${op}(${type}(${old}), ${type}(${first})))`;
  site.lines.push(
    `var ${old} = ${hasWrongSign ? `atomicLoad(${word})` : first};`,
    'loop {',
    `  let attempt = atomicCompareExchangeWeak(${word}, ${old}, ${hasWrongSign ? chosen : second});`,
    `  ${old} = attempt.old_value;`,
    `  if attempt.exchanged${hasWrongSign ? '' : ` || ${old} != ${first}`} { break; }`,
    '}',
  );
  return result(old);
}
