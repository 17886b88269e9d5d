// Drives the preprocessor alone.
import { createRequire } from 'node:module';
import paths from 'node:path';
import { target } from './language-compiler.mjs';

const require = createRequire(import.meta.url);
const { CompilationStopped, Diagnostics } = require('../../dist/compiler/diagnostics');
const { renderLog } = require('../../dist/compiler/log');
const { parseCompileOptions } = require('../../dist/compiler/options');
const { preprocess } = require('../../dist/compiler/front/preprocess');

/** Gives the tokens joined by spaces, or null after a fatal error, and the log. `files` stand in for the disk. */
export function preprocessed(text, { options = '', files = {}, headers = {}, path } = {}) {
  const source = {
    text,
    path,
    headers: new Map(Object.entries(headers)),
    files: { read: (name) => files[name], identify: paths.normalize, paths },
  };
  const diagnostics = new Diagnostics();
  let output = null;
  try {
    const { tokens } = preprocess(source, parseCompileOptions(options, 'build'), target, diagnostics);
    output = tokens
      .map(({ kind, text }) => (kind === 'pragma' ? `<${text}>` : text))
      .join(' ')
      .trim();
  } catch (error) {
    if (!(error instanceof CompilationStopped)) throw error;
  }
  return { output, log: renderLog(diagnostics.list) };
}
