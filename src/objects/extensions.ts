/** Which extensions a program sees: those of the back end that strictcl can pass on, and its own. */
import type { BackendDevice, BackendName, BackendPlatform } from '../backends/backend';
import { hiddenExtensions } from '../backends/translating/absent-extensions';
import { commandBufferExtensions, multiDeviceQueries } from '../spec/command-buffers';
import { CL } from '../spec/constants';
import type { DeviceInfo, PlatformInfo } from '../spec/device-queries';
import { servedExtensions } from '../spec/extensions';
import { icdExtension, PLATFORM_ICD_SUFFIX_KHR } from '../spec/icd';
import type { NameVersion } from '../spec/info-types';
import { foreign } from './queue/foreign-host';
import { parseApiVersion } from './version';

type Filter = (name: string) => boolean;

function filterFor(backend: BackendName, versionText: string): Filter {
  // A profile's extensions are all shown, except its command-buffer ones, which strictcl's own replace.
  if (backend !== 'native') return (name) => name !== '' && !name.includes('_command_buffer');
  const version = parseApiVersion(versionText);
  // The C driver can never be unloaded, whatever the driver behind it says.
  const isUntrue = (name: string) => foreign.host !== null && name === 'cl_khr_icd_unloadable';
  return (name) => !isUntrue(name) && servedExtensions.has(name) && servedExtensions.get(name)! <= version;
}

/** Those that strictcl implements by itself. Only the C driver stands behind a loader. */
function ownExtensions(): readonly NameVersion[] {
  return foreign.host ? [...commandBufferExtensions, icdExtension] : commandBufferExtensions;
}

const isNotHidden: Filter = (name) => !hiddenExtensions().includes(name);

function extendNames(names: string, isShown: Filter): string {
  const all = [...names.split(' ').filter(isShown), ...ownExtensions().map(({ name }) => name)];
  return [...new Set(all)].filter(isNotHidden).join(' ');
}

function extendVersions(extensions: readonly NameVersion[], isShown: Filter): NameVersion[] {
  const all = [...extensions.filter(({ name }) => isShown(name)), ...ownExtensions()];
  return [...new Map(all.map((extension) => [extension.name, extension])).values()].filter(({ name }) =>
    isNotHidden(name),
  );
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
    DEVICE_SVM_CAPABILITIES: info.DEVICE_SVM_CAPABILITIES & servedSvm(backend, info),
  };
}

/** Another process can only be given copies, and only where the device's pointers are real ones of its size. */
function servedSvm(backend: BackendName, info: DeviceInfo): number {
  if (!foreign.host) return ~0;
  return backend === 'native' && info.DEVICE_ADDRESS_BITS === 64 ? CL.DEVICE_SVM_COARSE_GRAIN_BUFFER : 0;
}

export function vendorInfoOf(
  backend: BackendPlatform | BackendDevice,
  param: number,
): Uint8Array | undefined {
  if (foreign.host && param === PLATFORM_ICD_SUFFIX_KHR && 'devices' in backend)
    return Buffer.from('STRICTCL\0');
  return multiDeviceQueries.includes(param) ? undefined : backend.vendorInfo?.(param);
}
