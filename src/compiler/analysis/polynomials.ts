/** Polynomials with positive coefficients, in variables that are never negative. They serve as upper bounds. */

/** Coefficients by term. A term has a character for each factor, in order, so the constant term is ''. */
export type Polynomial = ReadonlyMap<string, number>;

export const constantPolynomial = (value: number): Polynomial => new Map(value > 0 ? [['', value]] : []);
export const variable = (number: number): Polynomial => new Map([[String.fromCharCode(number), 1]]);
export const variablesIn = (term: string): number[] => term.split('').map((factor) => factor.charCodeAt(0));

export function sum(a: Polynomial, b: Polynomial): Polynomial {
  const result = new Map(a);
  for (const [term, coefficient] of b) result.set(term, coefficient + (a.get(term) ?? 0));
  return result;
}

export function product(a: Polynomial, b: Polynomial): Polynomial {
  const result = new Map<string, number>();
  for (const [first, x] of a) {
    for (const [second, y] of b) {
      const term = first && second ? (first + second).split('').sort().join('') : first + second;
      result.set(term, x * y + (result.get(term) ?? 0));
    }
  }
  return result;
}

/** At least as large as both, everywhere. It is `a` itself if that is. */
export function cover(a: Polynomial, b: Polynomial): Polynomial {
  let result: Map<string, number> | undefined;
  for (const [term, coefficient] of b) {
    if (coefficient <= (a.get(term) ?? 0)) continue;
    result ??= new Map(a);
    result.set(term, coefficient);
  }
  return result ?? a;
}
