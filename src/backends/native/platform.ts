import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { PlatformInfo } from '../../spec/device-queries';
import type { BackendDevice, BackendPlatform } from '../backend';
import { NativeContext } from './context';
import { NativeDevice } from './device';
import { check, listItems, type Query, queryBytes, queryValue } from './driver/calls';
import type { Api, Pointer } from './driver/functions';
import { readPlatformInfo } from './driver/info';
import { apiUpTo, candidateLibraries, type Loader, openLoader, unavailable } from './driver/loader';
import { withLargeThreadStacks } from './driver/thread-stacks';
import { OLDEST_VERSION, parseVersion } from './driver/version';
import type { InstalledDriver } from './installed-driver';
import { quirksOf } from './quirks';
import type { Quirks } from './quirks/quirks';
import { ThreadState } from './thread-state';

export class NativePlatform implements BackendPlatform, InstalledDriver {
  readonly backend = 'native';
  readonly info: PlatformInfo;
  readonly devices: readonly NativeDevice[];
  readonly version: number;
  readonly api: Api;
  readonly quirks: Quirks;
  private readonly query: Query;

  constructor(
    loader: Loader,
    readonly handle: Pointer,
    readonly thread: ThreadState,
  ) {
    const { clGetPlatformInfo } = apiUpTo(loader, OLDEST_VERSION);
    this.query = (...args) => clGetPlatformInfo(handle, ...args);
    const claimed = parseVersion(queryValue(this.query, CL.PLATFORM_VERSION, 'string'));
    this.version = Math.min(claimed, loader.version);
    this.api = apiUpTo(loader, this.version);
    this.info = readPlatformInfo(this.query, this.version);
    this.quirks = quirksOf(this.info);
    const open = () => (this.version < OLDEST_VERSION ? [] : this.openDevices());
    this.devices = this.quirks.runsKernelsOnDefaultStacks ? withLargeThreadStacks(open) : open();
  }

  vendorInfo(param: number): Uint8Array | undefined {
    return queryBytes(this.query, param);
  }

  createContext(devices: readonly BackendDevice[]): NativeContext {
    return new NativeContext(this, devices as readonly NativeDevice[]);
  }

  unloadCompiler(): void {
    check(this.api.clUnloadPlatformCompiler(this.handle), 'clUnloadPlatformCompiler');
  }

  private openDevices(): NativeDevice[] {
    // CL_DEVICE_TYPE_ALL leaves custom devices out.
    const handles = [CL.DEVICE_TYPE_ALL, CL.DEVICE_TYPE_CUSTOM].flatMap((type) =>
      orNone(() =>
        listItems('clGetDeviceIDs', (...args) => this.api.clGetDeviceIDs(this.handle, type, ...args)),
      ),
    );
    return [...new Set(handles)].map((handle) => new NativeDevice(this, handle));
  }
}

/** Those of the first library that has any: on macOS, a loader without drivers must not hide the system's framework. */
export function findPlatforms(): NativePlatform[] {
  let failure: unknown;
  for (const paths of candidateLibraries()) {
    try {
      return openPlatforms(openLoader(paths));
    } catch (error) {
      if (!(error instanceof CLError)) throw error;
      failure = error;
    }
  }
  throw failure;
}

/** The platforms that have a device. */
export function openPlatforms(loader: Loader): NativePlatform[] {
  const { clGetPlatformIDs } = apiUpTo(loader, OLDEST_VERSION);
  const handles = orNone(() => listItems('clGetPlatformIDs', clGetPlatformIDs));
  if (handles.length === 0) throw unavailable('The OpenCL loader found no driver');

  const thread = new ThreadState();
  const platforms = handles.map((handle) => new NativePlatform(loader, handle, thread));
  const usable = platforms.filter(({ devices }) => devices.length > 0);
  if (usable.length > 0) return usable;
  const causes = platforms.map(
    ({ info, version, quirks }) =>
      `${info.PLATFORM_NAME} ${version < OLDEST_VERSION ? 'is older than OpenCL 1.2' : `has no device${quirks.noDeviceHint}`}`,
  );
  throw unavailable(`No OpenCL driver is usable: ${causes.join(', ')}`);
}

/** One broken driver must not hide the others. */
function orNone(list: () => Pointer[]): Pointer[] {
  try {
    return list();
  } catch (error) {
    if (error instanceof CLError) return [];
    throw error;
  }
}
