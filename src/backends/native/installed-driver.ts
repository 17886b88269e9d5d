import type { DeviceInfo, PlatformInfo } from '../../spec/device-queries';
import type { Api, Pointer } from './driver/functions';
import type { Quirks } from './quirks/quirks';
import type { ThreadState } from './thread-state';

/** A platform, as its devices and contexts see it. */
export interface InstalledDriver {
  readonly api: Api;
  readonly handle: Pointer;
  readonly info: PlatformInfo;
  /** The newest version that both the driver and the loader implement, such as 120. */
  readonly version: number;
  readonly quirks: Quirks;
  readonly devices: readonly { readonly info: DeviceInfo }[];
  readonly thread: ThreadState;
}
