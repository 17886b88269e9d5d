/** The median of some samples, and how far apart their quartiles lie as a share of it. */
export function summarise(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.round(share * (sorted.length - 1))];
  return { median: at(0.5), spread: (at(0.75) - at(0.25)) / at(0.5) };
}

export function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Times each of `contenders` in turn, round after round, so that a change in the machine's pace hits them alike. */
export function sideBySide(contenders, rounds) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measureOnce] of contenders.entries()) samples[at].push(measureOnce());
  }
  return samples.map(summarise);
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export function withSpread({ median, spread }, unit) {
  return `${Number(median.toPrecision(3))}${unit ? ` ${unit}` : ''} ±${(50 * spread).toFixed(0)}%`;
}

export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

/** Begins a Markdown table that has names in its first column, and figures in the others. */
export function printHeader(...titles) {
  printRow(...titles);
  console.log(`|---|${'--:|'.repeat(titles.length - 1)}`);
}

export function printComparisons({ device, rows }) {
  console.log(`On ${device}\n`);
  console.log('| Measure | strictcl | Against | Ratio | Target |\n|---|--:|--:|--:|--:|');
  for (const { name, against, unit, target, ours, theirs } of rows) {
    const ratio = (ours.median / theirs.median).toFixed(2);
    console.log(
      `| ${name} | ${withSpread(ours, unit)} | ${against}: ${withSpread(theirs, unit)} | ${ratio} | ${target ?? ''} |`,
    );
  }
}
