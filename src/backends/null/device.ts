import { CLError } from '../../common/error';
import { SUB_GROUP_SIZES } from '../../compiler/sub-group-size';
import type { Target } from '../../compiler/target';
import { nanoseconds } from '../../host/clock';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import type { BackendDevice } from '../backend';
import { CHECKED_ONLY, targetOf } from '../translating/device-info';
import type { DeviceProfile } from './profile';

export class NullDevice implements BackendDevice {
  readonly info: DeviceInfo;
  readonly target: Target;
  readonly maxGlobalId?: number;

  constructor(readonly profile: DeviceProfile) {
    this.info = profile.info;
    this.maxGlobalId = profile.maxGlobalId;
    // A profile cannot tell which sizes of sub-group its device has.
    const subGroupSizes = profile.subGroupSize ? undefined : SUB_GROUP_SIZES;
    this.target = targetOf(profile.info, { ...CHECKED_ONLY, subGroupSizes });
  }

  partition(properties: readonly number[]): NullDevice[] {
    const [scheme, domain] = properties;
    const takesNext =
      scheme === CL.DEVICE_PARTITION_BY_AFFINITY_DOMAIN &&
      domain === CL.DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    const domains = this.info.DEVICE_PARTITION_AFFINITY_DOMAIN;
    const type = takesNext ? [scheme, domains & -domains, 0] : [...properties];
    return this.unitsOfParts(properties).map((units) => {
      const info = {
        ...this.info,
        DEVICE_MAX_COMPUTE_UNITS: units,
        DEVICE_PARTITION_MAX_SUB_DEVICES: Math.min(units, this.info.DEVICE_PARTITION_MAX_SUB_DEVICES),
        DEVICE_PARTITION_TYPE: type,
      };
      return new NullDevice({ ...this.profile, info });
    });
  }

  private unitsOfParts([scheme, ...values]: readonly number[]): number[] {
    const units = this.info.DEVICE_MAX_COMPUTE_UNITS;
    if (scheme === CL.DEVICE_PARTITION_BY_COUNTS) return values.slice(0, values.indexOf(0));
    // A profile does not tell how caches are shared, so every affinity domain has two halves.
    const each = scheme === CL.DEVICE_PARTITION_EQUALLY ? values[0]! : Math.floor(units / 2);
    if (each < 1 || each > units) {
      throw new CLError(
        'CL_DEVICE_PARTITION_FAILED',
        `the device has only ${units} compute units to share out`,
      );
    }
    const parts = scheme === CL.DEVICE_PARTITION_EQUALLY ? Math.floor(units / each) : 2;
    return new Array(Math.min(parts, this.info.DEVICE_PARTITION_MAX_SUB_DEVICES)).fill(each);
  }

  timers(): { device: bigint; host: bigint } {
    const now = nanoseconds();
    return { device: now, host: now };
  }

  release(): void {}
}
