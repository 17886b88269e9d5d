// A run's folder: results.jsonl, with a line for each subtest as it ends, and the log of each failure.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const fileIn = (folder) => join(folder, 'results.jsonl');
const readText = (folder) => (existsSync(fileIn(folder)) ? readFileSync(fileIn(folder), 'utf8') : '');

/** The last result of each subtest, by name. A line that a kill cut short is passed over. */
export function readResults(folder) {
  const results = new Map();
  for (const line of readText(folder).split('\n')) {
    try {
      const result = JSON.parse(line);
      results.set(result.name, result);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return results;
}

/** Gives the function that saves a result, and a failure's log. */
export function openResults(folder) {
  mkdirSync(folder, { recursive: true });
  if (/[^\n]/.test(readText(folder).slice(-1))) appendFileSync(fileIn(folder), '\n');
  return (result, log) => {
    const logPath = join(folder, 'logs', `${result.name}.log`);
    if (log === undefined) rmSync(logPath, { force: true });
    else {
      mkdirSync(dirname(logPath), { recursive: true });
      writeFileSync(logPath, log);
    }
    appendFileSync(fileIn(folder), `${JSON.stringify(result)}\n`);
  };
}
