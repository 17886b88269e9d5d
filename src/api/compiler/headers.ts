import type { Files } from '../../compiler/files';

/** The `headers` option as a file system, whose paths have slashes. */
export function headerFiles(headers: Readonly<Record<string, string>>): Files {
  const byPath = new Map(Object.entries(headers).map(([path, text]) => [normalize(path), text]));
  return {
    read: (path) => byPath.get(normalize(path)),
    identify: normalize,
    paths: {
      isAbsolute: (path) => path.startsWith('/'),
      normalize,
      dirname: (path) => normalize(`${path}/..`),
      join: (folder, name) => normalize(`${folder}/${name}`),
    },
  };
}

function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === '..' && (parts.at(-1) ?? '..') !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return (path.startsWith('/') ? '/' : '') + parts.join('/') || '.';
}
