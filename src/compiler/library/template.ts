/**
 * Reads the library's `.cl` files into templates, and fills them in. CONTRIBUTING.md describes the notation.
 *
 *   @for T: floats                                  float fabs(float x) { return __op_abs(x); }
 *   @lanes                                     =>   double fabs(double x) { return __op_abs(x); }
 *   $T fabs($T x) { return __op_abs(x); }           float2 fabs(float2 x) ...
 */
import { factOf, families } from './type-facts';

export type Bindings = Readonly<Record<string, string>>;

/** One function or table, with the directives of its paragraph. */
export interface Template {
  readonly name: string;
  readonly text: string;
  readonly directives: readonly string[];
}

/** A directive, a blank line, or a definition: one line, or several up to a closing brace in the first column. */
const ITEM = /^(?:@.*|(?=\n)|[^\s/@][^([\n]*? \*?([\w${}.]+)[([](?:.*[};]$|[\s\S]*?\n\};?$))/gm;
const VARIABLE = /\$([A-Z]+)|\$\{([A-Z]+)\.(\w+)\}/g;
const EACH_LANE = /\[\[(?:([+|&;]) )?(.*?)\]\](?!\])/g;

export function readTemplates(source: string): Template[] {
  const templates: Template[] = [];
  let directives: readonly string[] = [];
  for (const [text, name] of source.replaceAll('\r', '').matchAll(ITEM)) {
    if (name) templates.push({ name, text, directives });
    else directives = text ? [...directives, text] : [];
  }
  return templates;
}

/** What follows each `@keyword` of the template. */
export function directivesOf(template: Template, keyword: string): string[] {
  const prefix = `@${keyword}`;
  return template.directives
    .filter((line) => line.startsWith(prefix))
    .map((line) => line.slice(prefix.length).trim());
}

/** `T: int floats` has a row for each value, and `NAME OP: add +, sub -` one for each group of values. */
function rowsOf(loop: string): Bindings[] {
  const [head, tail] = loop.split(': ') as [string, string];
  const variables = head.split(' ');
  const valuesOf = (words: string) => words.split(' ').flatMap((word) => families.get(word) ?? [word]);
  const rows = variables.length > 1 ? tail.split(', ').map(valuesOf) : valuesOf(tail).map((value) => [value]);
  return rows.map((row) => Object.fromEntries(variables.map((variable, at) => [variable, row[at]!])));
}

/** Every way to bind the template's variables so that it is called `name`. */
export function bindingsFor(template: Template, name: string): Bindings[] {
  const loops = directivesOf(template, 'for').map(rowsOf);
  const pattern = template.name.replace(VARIABLE, (_, variable: string) => {
    const values = loops.flat().flatMap((row) => row[variable] ?? []);
    return `(?<${variable}>${values.join('|')})`;
  });
  const match = new RegExp(`^${pattern}$`).exec(name);
  if (!match) return [];

  const named = Object.entries(match.groups ?? {});
  const agrees = (row: Bindings) => named.every(([variable, value]) => (row[variable] ?? value) === value);
  return loops.reduce<Bindings[]>(
    (partial, rows) => rows.filter(agrees).flatMap((row) => partial.map((bound) => ({ ...bound, ...row }))),
    [{}],
  );
}

export function eachLane(width: string, text: (lane: string) => string): string[] {
  return Array.from({ length: Number(width) }, (_, lane) => text(lane.toString(16)));
}

export function fill(text: string, bindings: Bindings): string {
  return text
    .replace(EACH_LANE, (_, operator: string | undefined, item: string) =>
      eachLane(bindings.N!, (lane) => item.replace(/\$I(?![A-Z])/g, lane)).join(` ${operator ?? ','} `),
    )
    .replace(VARIABLE, (whole, plain?: string, type?: string, fact?: string) => {
      const value = bindings[plain ?? type!];
      if (value === undefined) throw new Error(`The built-in library uses ${whole} outside its @for.`);
      return fact ? factOf(value, fact) : value;
    });
}
