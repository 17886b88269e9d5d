/** How the compiler reaches files. It has no other way to, so it runs wherever JavaScript does. */
export interface Files {
  /** Gives undefined where there is no such file, and throws an Error that says why if one cannot be read. */
  read(path: string): string | undefined;
  /** The same for all the paths that lead to one file. */
  identify(path: string): string;
  /** As in Node's `path` module. */
  readonly paths: {
    isAbsolute(path: string): boolean;
    normalize(path: string): string;
    dirname(path: string): string;
    join(folder: string, name: string): string;
  };
}

const unchanged = (path: string): string => path;

/** No files, and no folders: every name stands for itself. */
export const NO_FILES: Files = {
  read: () => undefined,
  identify: unchanged,
  paths: {
    isAbsolute: () => true,
    normalize: unchanged,
    dirname: unchanged,
    join: (_, name) => name,
  },
};
