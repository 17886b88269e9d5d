/** Platforms and devices as a program sees them: a line for each query that their version of OpenCL has. */
import type { Platform } from '../objects/platform';
import { parseApiVersion } from '../objects/version';
import { constantName, flagNames } from '../spec/constant-names';
import { deviceQueries, platformQueries } from '../spec/device-queries';
import type { InfoValues, NameVersion, QueryRow } from '../spec/info-types';

type Value = InfoValues[keyof InfoValues];

const NAME_WIDTH = 52;

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export function describePlatform({ info, devices }: Platform, index: number, detailed: boolean): string[] {
  const details = (queries: Record<string, QueryRow>, values: Record<string, Value>, version: string) =>
    detailed ? indent(queryLines(queries, values, version)) : [];
  return [
    `Platform ${index}: ${info.PLATFORM_NAME}`,
    ...details(platformQueries, info, info.PLATFORM_VERSION),
    ...devices.flatMap((device, at) =>
      indent([
        `Device ${at}: ${device.info.DEVICE_NAME}`,
        ...details(deviceQueries, device.info, device.info.DEVICE_VERSION),
      ]),
    ),
  ];
}

function queryLines(
  queries: Record<string, QueryRow>,
  values: Record<string, Value>,
  version: string,
): string[] {
  return Object.keys(queries)
    .filter((name) => queries[name]!.since <= parseApiVersion(version))
    .sort()
    .flatMap((name) => {
      const [first = '', ...rest] = valueLines(name, values[name]!);
      return [`CL_${name}`.padEnd(NAME_WIDTH) + first, ...rest.map((line) => ' '.repeat(NAME_WIDTH) + line)];
    });
}

function valueLines(name: string, value: Value): string[] {
  if (typeof value === 'boolean') return [value ? 'yes' : 'no'];
  if (typeof value === 'string') return name.endsWith('EXTENSIONS') ? value.trim().split(/ +/) : [value];
  if (typeof value === 'number') return [formatNumber(name, value)];
  if (name === 'DEVICE_MAX_WORK_ITEM_SIZES') return [value.join(' x ')];
  return value.map((item: number | NameVersion) =>
    typeof item === 'number'
      ? (constantName(item) ?? `${item}`)
      : `${item.name} ${formatVersion(item.version)}`,
  );
}

const flags = (members: RegExp) => (bits: number) => flagNames(bits, members);
const oneOf =
  (...words: string[]) =>
  (value: number) =>
    words[value] ?? `${value}`;

const numberFormats: readonly (readonly [query: RegExp, format: (value: number) => string])[] = [
  [/^DEVICE_TYPE$/, flags(/^DEVICE_TYPE_(?!ALL)/)],
  [/_FP_CONFIG$/, flags(/^FP_/)],
  [/^DEVICE_QUEUE_.*PROPERTIES$/, flags(/^QUEUE_(.*_ENABLE|ON_DEVICE)/)],
  [/_EXECUTION_CAPABILITIES$/, flags(/^EXEC_/)],
  [/_SVM_CAPABILITIES$/, flags(/^DEVICE_SVM_(?!CAP)/)],
  [/_ATOMIC_.*_CAPABILITIES$/, flags(/^DEVICE_ATOMIC_(ORDER|SCOPE)/)],
  [/_ENQUEUE_CAPABILITIES$/, flags(/^DEVICE_QUEUE_(SUPPORTED|REPLACEABLE)/)],
  [/_AFFINITY_DOMAIN$/, flags(/^DEVICE_AFFINITY_DOMAIN_/)],
  [/_CACHE_TYPE$/, oneOf('CL_NONE', 'CL_READ_ONLY_CACHE', 'CL_READ_WRITE_CACHE')],
  [/_LOCAL_MEM_TYPE$/, oneOf('CL_NONE', 'CL_LOCAL', 'CL_GLOBAL')],
  [/_NUMERIC_VERSION$/, formatVersion],
  [/_VENDOR_ID$/, (id) => `0x${id.toString(16)}`],
  [/_FREQUENCY$/, (megahertz) => `${megahertz} MHz`],
  [/_TIMER_RESOLUTION$/, (nanoseconds) => `${nanoseconds} ns`],
  [/_BASE_ADDR_ALIGN$/, (bits) => `${bits} bits`],
  [/_(MEM|ALLOC|CACHE|CONSTANT_BUFFER|PRINTF_BUFFER|PARAMETER)_SIZE$/, formatBytes],
];

function formatNumber(name: string, value: number): string {
  return numberFormats.find(([query]) => query.test(name))?.[1](value) ?? `${value}`;
}

function formatVersion(packed: number): string {
  return `${packed >>> 22}.${(packed >>> 12) & 0x3ff}.${packed & 0xfff}`;
}

function formatBytes(size: number): string {
  const power = Math.min(4, Math.floor(Math.log2(size) / 10));
  return power > 0 ? `${size} (${+(size / 1024 ** power).toFixed(2)} ${'KMGT'[power - 1]}iB)` : `${size}`;
}
