import { deviceQueries, platformQueries } from '../../spec/device-queries';
import type { QueryRow, QueryValues } from '../../spec/info-types';
import type { Context } from '../context';
import type { Device } from '../device';
import type { Platform } from '../platform';
import { commandBufferDeviceInfo } from './command-buffer';
import type { InfoTable } from './table';

type RowsOf<Queries extends Record<string, QueryRow>, Subject> = {
  readonly [Name in keyof Queries]: Queries[Name] & {
    readonly read: (subject: Subject) => QueryValues<Queries>[Name];
  };
};

/** Rows for the queries that a back end answers. */
function backendRows<Queries extends Record<string, QueryRow>, Subject>(
  queries: Queries,
  infoOf: (subject: Subject) => QueryValues<Queries>,
): RowsOf<Queries, Subject> {
  const rows = Object.entries(queries).map(([name, query]) => [
    name,
    { ...query, read: (subject: Subject) => infoOf(subject)[name] },
  ]);
  return Object.fromEntries(rows);
}

export const platformInfo = backendRows(platformQueries, (platform: Platform) => platform.info);

export const deviceInfo = {
  ...backendRows(deviceQueries, (device: Device) => device.info),
  ...commandBufferDeviceInfo,
  DEVICE_PLATFORM: { type: 'handle', since: '1.0', read: (device) => device.platform },
  DEVICE_PARENT_DEVICE: { type: 'handle', since: '1.2', read: (device) => device.parent },
  DEVICE_REFERENCE_COUNT: { type: 'uint', since: '1.2', read: (device) => device.referenceCount },
} as const satisfies InfoTable<Device>;

export const contextInfo = {
  CONTEXT_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (context) => context.referenceCount },
  CONTEXT_NUM_DEVICES: { type: 'uint', since: '1.1', read: (context) => context.devices.length },
  CONTEXT_DEVICES: { type: 'handle[]', since: '1.0', read: (context) => context.devices },
  CONTEXT_PROPERTIES: { type: 'properties', since: '1.0', read: (context) => context.properties },
} as const satisfies InfoTable<Context>;
