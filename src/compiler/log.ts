/** Writes diagnostics as clang does. */
import { CLError } from '../common/error';
import type { Diagnostic, Location } from './diagnostics';
import { positionOf } from './position';

/** Generated sources can be one enormous line, so only this much shows on each side of the caret. */
const EXCERPT_REACH = 120;
const MAX_MESSAGE_LENGTH = 2000;
const MAX_SHOWN_PER_SEVERITY = 100;

/** `file:line:column` */
export function describeLocation(location: Location): string {
  const { line, column } = positionOf(location);
  return `${location.file.name}:${line}:${column}`;
}

/** Two lines: the source, and a caret under the location. */
export function excerpt(location: Location): string {
  const { file, offset } = location;
  const lead = positionOf(location).column - 1;
  const before =
    (lead > EXCERPT_REACH ? '...' : '') + file.text.slice(offset - Math.min(lead, EXCERPT_REACH), offset);
  const rest = file.text.slice(offset, offset + EXCERPT_REACH + 1).split(/[\r\n]/, 1)[0]!;
  const after = rest.length > EXCERPT_REACH ? `${rest.slice(0, EXCERPT_REACH)}...` : rest;
  return `${printable(before + after).trimEnd()}\n${before.replace(/[^\t]/gu, ' ')}^`;
}

/** A pass's refusal of a kernel, whose reason shows the line. */
export class RefusalAt extends CLError {
  constructor(
    readonly location: Location | null,
    readonly problem: string,
  ) {
    super(
      'CL_OUT_OF_RESOURCES',
      location ? `${describeLocation(location)}: ${problem}\n${excerpt(location)}` : problem,
    );
  }
}

const printable = (text: string): string => text.replace(/[^\P{Cc}\t\n]/gu, ' ');

function includeChain({ file }: Location): string {
  if (!file.includedAt) return '';
  const { includedAt } = file;
  return `${includeChain(includedAt)}In file included from ${includedAt.file.name}:${positionOf(includedAt).line}:\n`;
}

function renderDiagnostic({ severity, message, location }: Diagnostic): string {
  const text = printable(
    message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}...` : message,
  );
  if (!location) return `${severity}: ${text}\n`;
  const chain = severity === 'note' ? '' : includeChain(location);
  return `${chain}${describeLocation(location)}: ${severity}: ${text}\n${excerpt(location)}\n`;
}

/** Drops the diagnostics that `keep` refuses, and the notes that follow them. */
export function filterDiagnostics(
  diagnostics: readonly Diagnostic[],
  keep: (diagnostic: Diagnostic) => boolean,
): Diagnostic[] {
  let kept = true;
  return diagnostics.filter((diagnostic) => {
    if (diagnostic.severity !== 'note') kept = keep(diagnostic);
    return kept;
  });
}

export function renderLog(diagnostics: readonly Diagnostic[]): string {
  const counts = { warning: 0, error: 0, remark: 0, note: 0 };
  const shown = filterDiagnostics(
    diagnostics,
    ({ severity }) => ++counts[severity] <= MAX_SHOWN_PER_SEVERITY,
  );
  const totals = (['warning', 'error'] as const)
    .filter((severity) => counts[severity] > 0)
    .map((severity) => `${counts[severity]} ${severity}${counts[severity] === 1 ? '' : 's'}`);
  return (
    shown.map(renderDiagnostic).join('') + (totals.length > 0 ? `${totals.join(' and ')} generated.\n` : '')
  );
}
