import type { Target } from '../../compiler/target';
import { canViewMemory } from '../../host/addons';
import type { DeviceInfo } from '../../spec/device-queries';
import { hiddenMacros, withoutHiddenExtensions } from '../translating/absent-extensions';
import { CHECKED_ONLY, targetOf } from '../translating/device-info';
import { check, listItems, type Query, queryBytes, words } from './driver/calls';
import type { Pointer } from './driver/functions';
import { readDeviceInfo } from './driver/info';
import type { InstalledDriver } from './installed-driver';
import type { ProgramDevice } from './programs/program-context';

export class NativeDevice implements ProgramDevice {
  readonly info: DeviceInfo;
  readonly target: Target;
  readonly hiddenMacros: readonly string[];
  private readonly query: Query;
  /**
   * The driver's sub-devices under a root device, by parent and partition. They are reused and never released, because
   * PoCL frees one while its queues and events still point to it.
   */
  private readonly partitions = new Map<string, readonly Pointer[]>();

  constructor(
    readonly platform: InstalledDriver,
    readonly handle: Pointer,
    readonly parent: NativeDevice | null = null,
  ) {
    this.query = (...args) => platform.api.clGetDeviceInfo(handle, ...args);
    const reported = readDeviceInfo(this.query, platform.version);
    // Shared virtual memory reaches the user as a view of the driver's memory.
    const info = canViewMemory() ? reported : { ...reported, DEVICE_SVM_CAPABILITIES: 0 };
    this.info = withoutHiddenExtensions(info);
    this.hiddenMacros = hiddenMacros(info);
    this.target = targetOf(this.info, CHECKED_ONLY);
  }

  get root(): NativeDevice {
    return this.parent?.root ?? this;
  }

  get programHandle(): Pointer {
    return this.platform.quirks.knowsOnlyRootDevices ? this.root.handle : this.handle;
  }

  vendorInfo(param: number): Uint8Array | undefined {
    return queryBytes(this.query, param);
  }

  partition(properties: readonly number[]): NativeDevice[] {
    const key = `${this.handle}:${properties}`;
    const handles =
      this.root.partitions.get(key) ??
      listItems('clCreateSubDevices', (...args) =>
        this.platform.api.clCreateSubDevices(this.handle, words([...properties, 0]), ...args),
      );
    this.root.partitions.set(key, handles);
    return handles.map((handle) => new NativeDevice(this.platform, handle, this));
  }

  timers(): { device: bigint; host: bigint } {
    const device = new BigUint64Array(1);
    const host = new BigUint64Array(1);
    check(this.platform.api.clGetDeviceAndHostTimer(this.handle, device, host), 'clGetDeviceAndHostTimer');
    return { device: device[0]!, host: host[0]! };
  }
}
