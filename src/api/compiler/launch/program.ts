import { BufferAddresses } from '../../../backends/translating/addresses';
import { CLError } from '../../../common/error';
import { digest } from '../../../compiler/embedded';
import type { IrKernel } from '../../../compiler/ir/ir';
import { declaredSignature, type KernelSignature } from '../../../compiler/signature';
import { mismatch } from '../../compute/checks';
import { ComputeError } from '../../compute/errors';
import { moduleOf, noSuchKernel, translate } from '../translate';
import type { TranslatedKernel, Translation } from '../translation';
import { DeviceKernel, type DeviceState, type Kernel, type ProgramState } from './kernel';
import { Variants } from './variants';
import { createFilled, type Device, hasMethod, submit, Usage } from './webgpu';

/** The kernels of a translation on one device. They share its program-scope variables. */
export interface Program {
  kernel(name: string): Kernel;
}

const deviceStates = new WeakMap<Device, DeviceState>();

function stateOf(device: Device): DeviceState {
  if (!deviceStates.has(device)) {
    const state: DeviceState = { addresses: new BufferAddresses(2 ** 32), loss: null };
    void device.lost.then(({ message, reason }) => {
      state.loss = message || reason;
    });
    deviceStates.set(device, state);
  }
  return deviceStates.get(device)!;
}

/** @param stored From `translate`, or the JSON of any release, whose types TypeScript widens when it imports it. */
export function createProgram(device: Device, stored: Translation | { readonly origin: object }): Program {
  const given = stored as Translation;
  if (!hasMethod(device, 'createComputePipeline')) throw mismatch('device', 'a GPUDevice', device);
  if (typeof given?.origin?.text !== 'string')
    throw mismatch('translation', 'what translate returned', given);
  const { origin } = given;
  const translation = origin.compiler === digest ? given : translate(origin.text, origin.options);
  if (!translation.ok) throw buildFailure(translation.log);

  const { globals, signatures } = translation;
  const state: ProgramState = {
    device,
    globals: globals && createFilled(device, globals.words, Usage.STORAGE | Usage.COPY_SRC),
    shared: stateOf(device),
    hasChosenLocalSize: origin.options.localSize !== undefined,
    module: () => moduleOf(translation),
  };
  const kernelOf = (
    translated: TranslatedKernel,
    signature: KernelSignature,
    built: () => IrKernel,
  ): Kernel => new DeviceKernel(state, signature, new Variants(device, translated, built));

  if (globals?.initialiser) {
    const built = state.module().globals!.initialiser!;
    const launch = kernelOf(globals.initialiser, declaredSignature(built.signature), () => built).bind(1);
    submit(device, (encoder) => launch.encode(encoder));
    launch.destroy();
  }
  const kernels = new Map(
    translation.kernels.map((translated) => {
      const at = signatures.findIndex(({ name }) => name === translated.name);
      return [translated.name, kernelOf(translated, signatures[at]!, () => state.module().kernels[at]!)];
    }),
  );
  return {
    kernel(name) {
      if (kernels.has(name)) return kernels.get(name)!;
      throw noSuchKernel(name, [...kernels.keys()]);
    },
  };
}

const buildFailure = (log: string): Error =>
  new ComputeError(
    Object.assign(new CLError('CL_BUILD_PROGRAM_FAILURE', 'the translation has errors'), { log }),
  );
