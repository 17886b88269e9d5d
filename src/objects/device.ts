import type { BackendDevice, ImageFormat } from '../backends/backend';
import { CL } from '../spec/constants';
import type { DeviceInfo } from '../spec/device-queries';
import type { ApiVersion } from '../spec/info-types';
import { extendedDeviceInfo } from './extensions';
import { CLObject } from './object';
import type { Platform } from './platform';
import { parseApiVersion } from './version';

export class Device extends CLObject<'device'> {
  static readonly kind = { name: 'device', label: 'CLDevice', invalid: 'CL_INVALID_DEVICE' } as const;
  readonly info: DeviceInfo;
  readonly version: ApiVersion;
  /** The limits that every launch is checked against. `info` is too large for V8 to read quickly. */
  readonly localMemorySize: number;
  readonly maxGlobalId: number;
  private readonly formatLists = new Map<string, readonly ImageFormat[]>();

  constructor(
    readonly platform: Platform,
    readonly backend: BackendDevice,
    readonly parent: Device | null,
  ) {
    super(
      Device.kind,
      { release: () => backend.release?.() },
      parent ? [parent] : [],
      parent ? 'collected' : 'permanent',
    );
    this.info = extendedDeviceInfo(platform.backend, backend.info);
    this.version = parseApiVersion(backend.info.DEVICE_VERSION);
    this.localMemorySize = this.info.DEVICE_LOCAL_MEM_SIZE;
    this.maxGlobalId =
      this.info.DEVICE_ADDRESS_BITS === 32 ? 0xffffffff : (backend.maxGlobalId ?? Number.MAX_SAFE_INTEGER);
  }

  /** Whether its own driver would work on a CL_MEM_USE_HOST_PTR array itself, and not on a copy. */
  get sharesHostMemory(): boolean {
    return this.info.DEVICE_HOST_UNIFIED_MEMORY || (this.info.DEVICE_TYPE & CL.DEVICE_TYPE_CPU) !== 0;
  }

  /** An extension of the platform holds for all its devices, and PoCL lists some only there. */
  hasExtension(name: string): boolean {
    return `${this.info.DEVICE_EXTENSIONS} ${this.platform.info.PLATFORM_EXTENSIONS}`
      .split(' ')
      .includes(name);
  }

  /** The formats of this device alone. OpenCL only tells them by context, so the first call makes one. */
  imageFormats(flags: number, imageType: number): readonly ImageFormat[] {
    const key = `${flags} ${imageType}`;
    if (!this.formatLists.has(key)) {
      const context = this.platform.backend.createContext([this.backend]);
      try {
        this.formatLists.set(key, context.imageFormats(flags, imageType));
      } finally {
        context.release();
      }
    }
    return this.formatLists.get(key)!;
  }
}
