/** The text of each file in profiles/, by its name. The build writes this module, so that a bundle has them too. */
export const profileFiles: Readonly<Record<string, string>>;
