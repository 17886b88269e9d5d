/** For "did you mean": the candidate that has the largest share of letter pairs in common with `word`. */
export function nearest(word: string, candidates: readonly string[]): string {
  const pairsOf = (text: string): Set<string> =>
    new Set([...text].map((_, at) => text.slice(at, at + 2).toUpperCase()));
  const pairs = pairsOf(word);
  const likeness = (candidate: string): number => {
    const own = pairsOf(candidate);
    return [...own].filter((pair) => pairs.has(pair)).length / (own.size + pairs.size);
  };
  return candidates.reduce((best, candidate) => (likeness(candidate) > likeness(best) ? candidate : best));
}
