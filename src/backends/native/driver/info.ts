/** Reads all of a platform's or device's info, and derives what an older driver cannot be asked. */

import { CL } from '../../../spec/constants';
import {
  type DeviceInfo,
  deviceQueries,
  type PlatformInfo,
  platformQueries,
} from '../../../spec/device-queries';
import type { NameVersion, QueryRow, QueryValues } from '../../../spec/info-types';
import { decodeInfo } from '../../formats/info-codec';
import { type Query, queryValue } from './calls';
import { OLDEST_VERSION, packVersion, parseVersion, spellVersion } from './version';

export function readPlatformInfo(query: Query, version: number): PlatformInfo {
  const info = readTable(platformQueries, query, version);
  if (version >= 300) return info;
  return {
    ...info,
    PLATFORM_VERSION: restated(info.PLATFORM_VERSION, version),
    PLATFORM_NUMERIC_VERSION: packVersion(version),
    PLATFORM_EXTENSIONS_WITH_VERSION: unversioned(info.PLATFORM_EXTENSIONS, ' '),
  };
}

export function readDeviceInfo(query: Query, platformVersion: number): DeviceInfo {
  const version = Math.min(parseVersion(queryValue(query, CL.DEVICE_VERSION, 'string')), platformVersion);
  const info = readTable(deviceQueries, query, Math.max(version, OLDEST_VERSION));
  return {
    ...info,
    ...(version < 300 && impliedBefore300(info, version)),
    ...(version >= 200 && version < 300 && impliedBy200(info)),
    // A driver would call the host function on a thread of its own, where no JavaScript can run.
    DEVICE_EXECUTION_CAPABILITIES: info.DEVICE_EXECUTION_CAPABILITIES & ~CL.EXEC_NATIVE_KERNEL,
  };
}

/** An old loader hides the newer part of a driver, so the version must not promise it. */
function restated(text: string, version: number): string {
  return text.replace(/^OpenCL \d+\.\d/, `OpenCL ${spellVersion(version)}`);
}

function readTable<Table extends Partial<Record<keyof typeof CL, QueryRow>> & Record<string, QueryRow>>(
  table: Table,
  query: Query,
  version: number,
): QueryValues<Table> {
  const entries = Object.entries(table).map(([name, { type, since }]) => {
    const known = parseVersion(`OpenCL ${since}`) <= version;
    return [
      name,
      known ? queryValue(query, CL[name as keyof typeof CL], type) : decodeInfo(type, new Uint8Array()),
    ];
  });
  return Object.fromEntries(entries);
}

function unversioned(names: string, separator: string): NameVersion[] {
  return names
    .split(separator)
    .filter((name) => name !== '')
    .map((name) => ({ name, version: 0 }));
}

function impliedBefore300(info: DeviceInfo, version: number): Partial<DeviceInfo> {
  const language = parseVersion(info.DEVICE_OPENCL_C_VERSION);
  const scope = CL.DEVICE_ATOMIC_ORDER_RELAXED | CL.DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  return {
    DEVICE_VERSION: restated(info.DEVICE_VERSION, version),
    DEVICE_NUMERIC_VERSION: packVersion(version),
    DEVICE_EXTENSIONS_WITH_VERSION: unversioned(info.DEVICE_EXTENSIONS, ' '),
    DEVICE_ILS_WITH_VERSION: unversioned(info.DEVICE_IL_VERSION, ' '),
    DEVICE_BUILT_IN_KERNELS_WITH_VERSION: unversioned(info.DEVICE_BUILT_IN_KERNELS, ';'),
    DEVICE_OPENCL_C_ALL_VERSIONS: [100, 110, 120, 200]
      .filter((each) => each <= language)
      .map((each) => ({ name: 'OpenCL C', version: packVersion(each) })),
    DEVICE_ATOMIC_MEMORY_CAPABILITIES: scope,
    DEVICE_ATOMIC_FENCE_CAPABILITIES: scope | CL.DEVICE_ATOMIC_ORDER_ACQ_REL,
    DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: 1,
  };
}

/** What 3.0 made optional, a 2.x device has without saying so. */
function impliedBy200(info: DeviceInfo): Partial<DeviceInfo> {
  return {
    DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: true,
    DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: true,
    DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: true,
    DEVICE_PIPE_SUPPORT: info.DEVICE_MAX_PIPE_ARGS > 0,
    DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      info.DEVICE_MAX_ON_DEVICE_QUEUES > 0
        ? CL.DEVICE_QUEUE_SUPPORTED | CL.DEVICE_QUEUE_REPLACEABLE_DEFAULT
        : 0,
  };
}
