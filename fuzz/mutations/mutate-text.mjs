// Changes to kernel source and to build options.
import {
  expressionForms,
  families,
  lineForms,
  numbers,
  operators,
  optionWords,
  punctuation,
  types,
} from './vocabulary.mjs';

const TOKEN = /\/\/.*|\d[\w.]*|\w+|[-+*/%<>=!&|^]+|\S/g;
const reserved = new Set([...families.flat(), 'return', 'define']);

const splice = (text, start, length, insert) => text.slice(0, start) + insert + text.slice(start + length);
const textBefore = ({ index, input }) => input.slice(Math.max(0, index - 30), index);
const isNumber = ([word]) => /^\d/.test(word);
const isName = (token) =>
  /^[a-z]/i.test(token[0]) &&
  !reserved.has(token[0]) &&
  token.input[token.index + token[0].length] !== '(' &&
  !textBefore(token).endsWith('.');
const isDeclared = (token) =>
  types.includes(/(\w+) \*?$/.exec(textBefore(token))?.[1]) ||
  (/, \*?$/.test(textBefore(token)) && token.input.startsWith(' = ', token.index + token[0].length));
const familyOf = (word) => families.find((family) => family.includes(word));

/** One statement of a source, and ways to write things that have a good chance of being valid there. */
class Place {
  constructor(chance, text, tokens) {
    const statements = [...text.matchAll(/^ +.*;$/gm)];
    this.chance = chance;
    this.line = chance.pick(statements.length > 0 ? statements : tokens);
    const start = this.line.index;
    const within = (from, to) => tokens.filter(({ index }) => index >= from && index < to);
    const declared = within(text.lastIndexOf('\n}', start), start).filter(isName).filter(isDeclared);
    this.names = declared.length > 0 ? declared.map(([word]) => word) : ['x'];
    this.operands = within(start - 60, start + this.line[0].length).filter(
      (token) => isNumber(token) || (isName(token) && !isDeclared(token)),
    );
  }

  /** See vocabulary.mjs for the marks. */
  fill(form, subject) {
    const { chance } = this;
    const usualType = chance.pick(types);
    const fillers = {
      N: () => (chance.oneIn(2) ? chance.pick(numbers) : chance.below(9)),
      T: () => (chance.oneIn(4) ? chance.pick(types) : usualType),
      V: () => chance.pick(this.names),
    };
    return form.replace(/\$|(?<![A-Z])[NTV](?![A-Z])/g, (mark) => fillers[mark]?.() ?? subject);
  }

  nested(word) {
    const [before, after] = this.fill(this.chance.pick(expressionForms), '$').split('$');
    const depth = this.chance.pick([3, 20, 200, 5000]);
    return before.repeat(depth) + word + after.repeat(depth);
  }
}

export function mutateSource(chance, text) {
  const tokens = [...text.matchAll(TOKEN)].filter(([word]) => !word.startsWith('//'));
  if (tokens.length === 0) return chance.pick(punctuation);
  const place = new Place(chance, text, tokens);
  const lines = [...text.matchAll(/.+/g)];
  const related = tokens.filter(([word]) => word !== ',' && word !== '=' && familyOf(word));
  const change = (candidates, rewrite) => {
    const match = candidates.length > 0 && chance.pick(candidates);
    return match && splice(text, match.index, match[0].length, rewrite(match[0]));
  };
  const oneOf = (forms) => (subject) => place.fill(chance.pick(forms), subject);

  return chance.firstOf([
    [12, () => change(related, (word) => chance.pick(familyOf(word)))],
    [8, () => change(tokens.filter(isNumber), () => chance.pick(numbers))],
    [8, () => change(place.operands, oneOf(['V', 'N']))],
    [16, () => change(place.operands, oneOf(expressionForms))],
    [20, () => change([place.line], oneOf(lineForms))],
    [2, () => change(lines, oneOf(lineForms))],
    [1, () => change(lines, () => chance.pick(lines)[0])],
    [2, () => change(lines, (line) => `${line}\n`.repeat(chance.pick([0, 0, 2, 50])))],
    [1, () => change(place.operands, (word) => place.nested(word))],
    [1, () => change(place.operands, (word) => word + ` ${chance.pick(operators)} ${word}`.repeat(300))],
    [1, () => change(tokens, () => '')],
    [3, () => mutateCharacters(chance, text)],
  ]);
}

function mutateCharacters(chance, text) {
  const at = chance.below(text.length + 1);
  const length = chance.pick([0, 0, 1, 5, text.length]);
  return splice(text, at, length, chance.oneIn(4) ? '' : chance.pick(punctuation));
}

export function mutateOptions(chance, text) {
  return chance.firstOf([
    [4, () => `${text} ${chance.pick(optionWords)}`],
    [1, () => `${chance.pick(optionWords)} ${text}`],
    [2, () => text.replace('16', () => chance.pick(numbers))],
    [2, () => `${text} -D${chance.pick(chance.pick(families))}=${chance.pick(chance.pick(families))}`],
    [2, () => mutateCharacters(chance, text)],
  ]);
}
