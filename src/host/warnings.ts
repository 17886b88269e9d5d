const given = new Set<string>();

/** For what is allowed but almost surely a mistake, and so cannot be refused. */
export function warnOnce(message: string): void {
  if (given.has(message)) return;
  given.add(message);
  process.emitWarning(message, 'strictcl');
}
