/** The last two are those of shells, for `strictcl run`. */
export const ExitStatus = { success: 0, failure: 1, wrongUsage: 2, cannotRun: 126, notFound: 127 } as const;
export type ExitStatus = (typeof ExitStatus)[keyof typeof ExitStatus];

/** The command line is wrong, whatever the files hold. */
export class UsageError extends Error {}
