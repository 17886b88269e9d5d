/** The files of `transport/`, by name. The build writes this module. */
export const transportFiles: Readonly<Record<string, string>>;
