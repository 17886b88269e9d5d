/** The front end implements command buffers for every device, so a driver's own revision of them stays hidden. */
import type { BackendDevice, BackendPlatform } from '../backends/backend';
import { commandBufferExtensions, multiDeviceQueries } from '../spec/command-buffers';
import type { DeviceInfo, PlatformInfo } from '../spec/device-queries';
import type { NameVersion } from '../spec/info-types';

/** Layered extensions and those of vendors go too: they build on the driver's objects. */
const isHidden = (name: string) => name.includes('_command_buffer');

function extendNames(names: string): string {
  const kept = names.split(' ').filter((name) => name !== '' && !isHidden(name));
  return [...kept, ...commandBufferExtensions.map(({ name }) => name)].join(' ');
}

function extendVersions(extensions: readonly NameVersion[]): NameVersion[] {
  return [...extensions.filter(({ name }) => !isHidden(name)), ...commandBufferExtensions];
}

export function extendedPlatformInfo(info: PlatformInfo): PlatformInfo {
  return {
    ...info,
    PLATFORM_EXTENSIONS: extendNames(info.PLATFORM_EXTENSIONS),
    PLATFORM_EXTENSIONS_WITH_VERSION: extendVersions(info.PLATFORM_EXTENSIONS_WITH_VERSION),
  };
}

export function extendedDeviceInfo(info: DeviceInfo): DeviceInfo {
  return {
    ...info,
    DEVICE_EXTENSIONS: extendNames(info.DEVICE_EXTENSIONS),
    DEVICE_EXTENSIONS_WITH_VERSION: extendVersions(info.DEVICE_EXTENSIONS_WITH_VERSION),
  };
}

export function vendorInfoOf(
  backend: BackendPlatform | BackendDevice,
  param: number,
): Uint8Array | undefined {
  return multiDeviceQueries.includes(param) ? undefined : backend.vendorInfo?.(param);
}
