/** Writes a module in WebAssembly's binary format. */
import { type Code, type Label, LOOP, type Marker, unsigned, type ValueType, type Variable } from './code';
import { MAX_PAGES } from './interface';

export interface Signature {
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
}

export interface WasmFunction {
  readonly parameters: readonly Variable[];
  readonly results: readonly ValueType[];
  readonly body: Code;
}

const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };
const MAGIC_AND_VERSION = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const Section = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const SHARED_WITH_MAXIMUM = 3;

type Bytes = readonly number[];

const sized = (bytes: Bytes): Bytes => unsigned(bytes.length).concat(bytes);
const list = (items: readonly Bytes[]): Bytes => unsigned(items.length).concat(...items);
const name = (text: string): Bytes => sized([...text].map((letter) => letter.charCodeAt(0)));
const types = (each: readonly ValueType[]): Bytes => sized(each.map((type) => TYPE_CODES[type]));

/**
 * The module imports a shared `memory` and its `imports` from `host`, and exports its last function as `run`. Functions
 * are numbered from the first import.
 */
export function encodeModule(
  imports: Readonly<Record<string, Signature>>,
  functions: readonly WasmFunction[],
  leastPages: number,
): Uint8Array {
  const imported = Object.keys(imports);
  const signatures = [
    ...Object.values(imports),
    ...functions.map(({ parameters, results }) => ({
      parameters: parameters.map(({ type }) => type),
      results,
    })),
  ];
  const memory = [2, SHARED_WITH_MAXIMUM, ...unsigned(leastPages), ...unsigned(MAX_PAGES)];
  const section = (id: number, items: readonly Bytes[]): Bytes => [id].concat(sized(list(items)));
  return Uint8Array.from(
    MAGIC_AND_VERSION.concat(
      section(
        Section.type,
        signatures.map(({ parameters, results }) => [0x60, ...types(parameters), ...types(results)]),
      ),
      section(Section.import, [
        [...name('host'), ...name('memory'), ...memory],
        ...imported.map((each, at) => [...name('host'), ...name(each), 0, at]),
      ]),
      section(
        Section.function,
        functions.map((_, at) => unsigned(imported.length + at)),
      ),
      section(Section.export, [[...name('run'), 0, ...unsigned(signatures.length - 1)]]),
      section(Section.code, functions.map(encodeFunction)),
    ),
  );
}

type Item = number | Marker;

function flatten(code: Code, items: Item[]): void {
  if (!Array.isArray(code)) items.push(code as Item);
  else for (let at = 0; at < code.length; at++) flatten(code[at], items);
}

function encodeFunction({ parameters, body }: WasmFunction): Bytes {
  const items: Item[] = [];
  flatten(body, items);
  const { numbers, locals } = numberVariables(parameters, items);
  const bytes = [...list(locals.map((type) => [1, TYPE_CODES[type]]))];
  const levels = new Map<Label | null, number>();
  let level = 0;
  for (const item of items) {
    if (typeof item === 'number') bytes.push(item);
    else if (item.kind === 'get') bytes.push(0x20, ...unsigned(numbers.get(item)!));
    else if (item.kind === 'set') bytes.push(0x21, ...unsigned(numbers.get(item.variable)!));
    else if (item.kind === 'depth') bytes.push(...unsigned(level - levels.get(item.label)!));
    else if (item.kind === 'open') {
      levels.set(item.label, ++level);
      bytes.push(item.opcode, 0x40);
    } else if (item.kind === 'end') {
      level--;
      bytes.push(0x0b);
    }
  }
  bytes.push(0x0b);
  return sized(bytes);
}

interface Span {
  start: number;
  end: number;
}

interface LoopSpan extends Span {
  readonly outer: LoopSpan | null;
}

/** From a variable's first mention to its last, and over each loop that holds only one of the two. */
function lifetimesIn(items: readonly Item[]): Map<Variable, Span> {
  const spans = new Map<Variable, Span & { readonly firstIn: LoopSpan | null; lastIn: LoopSpan | null }>();
  const enclosing: (LoopSpan | null)[] = [];
  let current: LoopSpan | null = null;
  items.forEach((item, at) => {
    if (typeof item === 'number' || item.kind === 'depth') return;
    if (item.kind === 'open') {
      enclosing.push(current);
      if (item.opcode === LOOP) current = { start: at, end: at, outer: current };
    } else if (item.kind === 'end') {
      if (current) current.end = at;
      current = enclosing.pop()!;
    } else {
      const variable = item.kind === 'get' ? item : item.variable;
      const span = spans.get(variable);
      if (span) [span.end, span.lastIn] = [at, current];
      else spans.set(variable, { start: at, end: at, firstIn: current, lastIn: current });
    }
  });
  for (const span of spans.values()) {
    const { start, end } = span;
    for (let loop = span.firstIn; loop && loop.end < end; loop = loop.outer) span.start = loop.start;
    for (let loop = span.lastIn; loop && loop.start > start; loop = loop.outer) span.end = loop.end;
  }
  return spans;
}

/**
 * Variables whose lifetimes are apart share a local. V8 allows 50,000 locals, and copies them all at every branch.
 * A value that only passes from one round of a loop to the next needs a `keep` outside the loop.
 */
function numberVariables(
  parameters: readonly Variable[],
  items: readonly Item[],
): { numbers: Map<Variable, number>; locals: ValueType[] } {
  const numbers = new Map(parameters.map((parameter, at) => [parameter, at]));
  const spans = [...lifetimesIn(items)].filter(([variable]) => !numbers.has(variable));
  const byEnd = spans.toSorted(([, a], [, b]) => a.end - b.end);
  const free: Record<ValueType, number[]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  const locals: ValueType[] = [];
  let ended = 0;
  for (const [variable, { start }] of spans.sort(([, a], [, b]) => a.start - b.start)) {
    for (; byEnd[ended]![1].end < start; ended++) {
      const [old] = byEnd[ended]!;
      free[old.type].push(numbers.get(old)!);
    }
    numbers.set(variable, free[variable.type].pop() ?? parameters.length + locals.push(variable.type) - 1);
  }
  return { numbers, locals };
}
