/** What a program needs of the context and the device that it is built for. */
import type { Target } from '../../../compiler/target';
import type { DeviceInfo, PlatformInfo } from '../../../spec/device-queries';
import type { BackendDevice, BuildJob, BuildOutcome } from '../../backend';
import type { DriverContext } from '../driver/driver-context';
import type { Pointer } from '../driver/functions';
import type { Quirks } from '../quirks/quirks';
import type { TrustedBinaries } from './binary-trial';
import type { BackgroundCompiler } from './compiler-call';

export interface ProgramContext extends DriverContext {
  readonly quirks: Quirks;
  readonly platform: { readonly info: PlatformInfo };
  readonly thread: { readonly compiler: BackgroundCompiler; readonly trustedBinaries: TrustedBinaries };
  build(device: BackendDevice, job: BuildJob): BuildOutcome;
  /** Blocks until the driver has run all of this thread's commands, in any context. */
  finishPlatform(): void;
}

export interface ProgramDevice extends BackendDevice {
  /** For our compiler, when it reads signatures. */
  readonly target: Target;
  /** What the driver's compiler defines for the extensions that the device hides. */
  readonly hiddenMacros: readonly string[];
  /** The device that programs are built for. */
  readonly programHandle: Pointer;
  readonly root: { readonly info: DeviceInfo };
}
