/** Every environment variable that the project reads. A test holds the tables in docs/back-ends.md to this one. */

export interface Variable {
  /** `any` is every back end. `run` is `strictcl run`, `scripts` are the project's own, and `vulkan` is the Vulkan loader. */
  readonly reader: 'any' | 'native' | 'webgpu' | 'cpu' | 'null' | 'run' | 'scripts' | 'vulkan';
  /** As the manual words them. */
  readonly values: string;
}

export const variables = {
  STRICTCL_BACKEND: { reader: 'any', values: '`native`, `webgpu`, `cpu`, `null`, or a comma list' },
  STRICTCL_OPENCL_LIBRARY: { reader: 'native', values: "A library's name or path" },
  STRICTCL_ADAPTER: { reader: 'webgpu', values: "Part of an adapter's name" },
  STRICTCL_TUNING: { reader: 'webgpu', values: '`0`, `1`, `eager`' },
  STRICTCL_CHECK: {
    reader: 'cpu',
    values: '`races`, `uninit`, `async`, `images`, `bounds`, with commas, or `all`',
  },
  STRICTCL_STRAY_READS: { reader: 'cpu', values: '`report`, `zero`' },
  STRICTCL_PROFILE: { reader: 'null', values: "A JSON file, or a shipped profile's name" },
  STRICTCL_HIDE_EXTENSIONS: { reader: 'any', values: 'Names of extensions, with commas' },
  STRICTCL_CACHE: { reader: 'any', values: '`0`, `1`' },
  XDG_CACHE_HOME: { reader: 'any', values: 'A folder' },
  LOCALAPPDATA: { reader: 'any', values: 'A folder' },
  STRICTCL_TRACE: { reader: 'any', values: '`0`, `1`, or a file that ends in `.log`, `.txt` or `.json`' },
  STRICTCL_LEAKS: { reader: 'any', values: '`0`, `1`' },
  STRICTCL_VERIFY: { reader: 'any', values: '`0`, `1`' },

  STRICTCL_QUIET: { reader: 'run', values: '`0`, `1`' },
  CC: { reader: 'run', values: 'A command' },
  STRICTCL_SERVER: { reader: 'run', values: 'A shell command' },
  OCL_ICD_VENDORS: { reader: 'run', values: 'A folder' },
  OCL_ICD_FILENAMES: { reader: 'run', values: 'Libraries, with colons' },
  OCL_ICD_PLATFORM_SORT: { reader: 'run', values: '`devices`, `none`' },
  LD_LIBRARY_PATH: { reader: 'run', values: 'Folders, with colons' },

  VK_DRIVER_FILES: { reader: 'vulkan', values: 'Manifest files, with colons' },
  VK_ICD_FILENAMES: { reader: 'vulkan', values: 'Manifest files, with colons' },
  VK_ADD_DRIVER_FILES: { reader: 'vulkan', values: 'Manifest files, with colons' },

  STRICTCL_REQUIRE_BACKENDS: { reader: 'scripts', values: 'Anything' },
  STRICTCL_LAVAPIPE_PREFIX: { reader: 'scripts', values: 'A folder' },
  STRICTCL_REMOTE_PREFIX: { reader: 'scripts', values: 'A folder' },
  STRICTCL_TEST_LOOPS: { reader: 'scripts', values: 'A number' },
  STRICTCL_TEST_SETUP: { reader: 'scripts', values: "A setup's name" },
  STRICTCL_OUTCOMES: { reader: 'scripts', values: 'A file' },
} as const satisfies Record<string, Variable>;

export type VariableName = keyof typeof variables;

/** The value without white space around it. An empty one counts as unset. */
export function readVariable(name: VariableName): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** For a variable that holds words, between commas or spaces. */
export function readList(name: VariableName): string[] {
  return readVariable(name)?.match(/[^\s,]+/g) ?? [];
}

/** For a variable that is only passed on. */
export function readExactVariable(name: VariableName): string | undefined {
  return process.env[name];
}

/** For a variable that is 0 or 1. */
export function isSwitchedOn(name: VariableName, byDefault = false): boolean {
  const value = readVariable(name) ?? String(Number(byDefault));
  if (value !== '0' && value !== '1') throw new Error(`${name} is "${value}", but it may be 0 or 1`);
  return value === '1';
}

/** Null unsets it. C libraries see the change only if the main thread makes it, or a worker that shares its environment. */
export function writeVariable(name: VariableName, value: string | null): void {
  if (value === null) delete process.env[name];
  else process.env[name] = value;
}

/** The names of all variables with our prefix that have a value, including those that are not in the table. */
export function givenVariables(): string[] {
  return Object.keys(process.env)
    .filter((name) => /^STRICTCL_/i.test(name) && process.env[name]?.trim())
    .map((name) => (process.platform === 'win32' ? name.toUpperCase() : name));
}

/** For a child process. */
export function environmentWith(
  changes: Readonly<Record<string, string>>,
): Record<string, string | undefined> {
  return { ...process.env, ...changes };
}
