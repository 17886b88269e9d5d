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
const isName = ({ 0: word, index, input }) =>
  /^[a-z]/i.test(word) && !reserved.has(word) && input[index + word.length] !== '(';

export function mutateSource(chance, text) {
  const tokens = [...text.matchAll(TOKEN)].filter(([word]) => !word.startsWith('//'));
  if (tokens.length === 0) return chance.pick(punctuation);
  const at = chance.below(tokens.length);
  // Names from close by are likely to be in scope.
  const near = tokens.slice(Math.max(0, at - 40), at + 10);
  const name = () => chance.pick(near.filter(isName).concat([['x']]))[0];
  const fillers = { N: () => chance.pick(numbers), T: () => chance.pick(types), V: name };
  const fill = (form, subject) =>
    form.replace(/\$|(?<![A-Z])[NTV](?![A-Z])/g, (mark) => fillers[mark]?.() ?? subject);
  const change = (candidates, rewrite) => {
    const token = candidates.length > 0 && chance.pick(candidates);
    return token && splice(text, token.index, token[0].length, rewrite(token[0]));
  };
  const familyOf = (word) => families.find((family) => family.includes(word));
  const lines = [...text.matchAll(/.+/g)];
  const statements = lines.filter(([line]) => line.endsWith(';'));
  const literals = tokens.filter(([word]) => /^\d/.test(word));
  const operands = near.filter((token) => isName(token) || /^\d/.test(token[0]));
  const related = tokens.filter(([word]) => familyOf(word));
  const nest = (word) => {
    const [before, after] = fill(chance.pick(expressionForms), '$').split('$');
    const depth = chance.pick([3, 20, 200, 5000]);
    return before.repeat(depth) + word + after.repeat(depth);
  };

  return chance.firstOf([
    [12, () => change(related, (word) => chance.pick(familyOf(word)))],
    [10, () => change(literals, fillers.N)],
    [6, () => change(near.filter(isName), name)],
    [14, () => change(operands, (word) => fill(chance.pick(expressionForms), word))],
    [14, () => change(statements, (line) => fill(chance.pick(lineForms), line))],
    [2, () => change(lines, (line) => fill(chance.pick(lineForms), line))],
    [2, () => change(lines, () => chance.pick(lines)[0])],
    [2, () => change(lines, (line) => `${line}\n`.repeat(chance.pick([0, 0, 2, 50])))],
    [1, () => change(operands, nest)],
    [1, () => change(operands, (word) => word + ` ${chance.pick(operators)} ${word}`.repeat(300))],
    [2, () => change(tokens, () => '')],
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
