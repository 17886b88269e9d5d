/** Which extensions a program sees: those of the back end that strictcl can pass on, and its own command buffers. */
import type { BackendDevice, BackendName, BackendPlatform } from '../backends/backend';
import { commandBufferExtensions, multiDeviceQueries } from '../spec/command-buffers';
import type { DeviceInfo, PlatformInfo } from '../spec/device-queries';
import { servedExtensions } from '../spec/extensions';
import type { NameVersion } from '../spec/info-types';
import { parseApiVersion } from './version';

type Filter = (name: string) => boolean;

function filterFor(backend: BackendName, versionText: string): Filter {
  // A profile's extensions are all shown, except its command-buffer ones, which strictcl's own replace.
  if (backend !== 'native') return (name) => name !== '' && !name.includes('_command_buffer');
  const version = parseApiVersion(versionText);
  return (name) => servedExtensions.has(name) && servedExtensions.get(name)! <= version;
}

function extendNames(names: string, isShown: Filter): string {
  return [...names.split(' ').filter(isShown), ...commandBufferExtensions.map(({ name }) => name)].join(' ');
}

function extendVersions(extensions: readonly NameVersion[], isShown: Filter): NameVersion[] {
  return [...extensions.filter(({ name }) => isShown(name)), ...commandBufferExtensions];
}

export function extendedPlatformInfo({ backend, info }: BackendPlatform): PlatformInfo {
  const isShown = filterFor(backend, info.PLATFORM_VERSION);
  return {
    ...info,
    PLATFORM_EXTENSIONS: extendNames(info.PLATFORM_EXTENSIONS, isShown),
    PLATFORM_EXTENSIONS_WITH_VERSION: extendVersions(info.PLATFORM_EXTENSIONS_WITH_VERSION, isShown),
  };
}

export function extendedDeviceInfo({ backend }: BackendPlatform, info: DeviceInfo): DeviceInfo {
  const isShown = filterFor(backend, info.DEVICE_VERSION);
  return {
    ...info,
    DEVICE_EXTENSIONS: extendNames(info.DEVICE_EXTENSIONS, isShown),
    DEVICE_EXTENSIONS_WITH_VERSION: extendVersions(info.DEVICE_EXTENSIONS_WITH_VERSION, isShown),
  };
}

export function vendorInfoOf(
  backend: BackendPlatform | BackendDevice,
  param: number,
): Uint8Array | undefined {
  return multiDeviceQueries.includes(param) ? undefined : backend.vendorInfo?.(param);
}
