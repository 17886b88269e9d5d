import type { IrKernel } from '../../../compiler/ir/ir';
import { describeKernel } from '../../../compiler/pipeline';
import { refusal } from '../../compute/errors';
import { shaderOf, standardVariant } from '../shader';
import { keyOf, type Shape } from '../specialisation';
import type { Shader, TranslatedKernel } from '../translation';
import { Pipeline } from './pipeline';
import type { Device } from './webgpu';

const MAX_VARIANTS = 64;

/** The shaders of one kernel on one device: the translation's own, and one for each launch that it does not serve. */
export class Variants {
  private readonly byShape = new Map<string, { readonly shader: Shader; pipeline?: Pipeline }>();

  /** @param kernel Builds the source, if that has not been done. */
  constructor(
    private readonly device: Device,
    readonly translated: TranslatedKernel,
    private readonly kernel: () => IrKernel,
  ) {
    if (this.fits(translated)) this.byShape.set(translated.planning.shape, { shader: translated });
  }

  shaderFor(shape: Shape): Shader {
    return this.find(shape).shader;
  }

  pipelineFor(shape: Shape): Pipeline {
    const variant = this.find(shape);
    variant.pipeline ??= new Pipeline(this.device, variant.shader, this.translated.name);
    return variant.pipeline;
  }

  private find(shape: Shape) {
    const key = keyOf(shape);
    const variant = this.byShape.get(key) ?? { shader: this.compile(shape) };
    // The most recently used comes last.
    this.byShape.delete(key);
    this.byShape.set(key, variant);
    if (this.byShape.size > MAX_VARIANTS) this.byShape.delete(this.byShape.keys().next().value!);
    return variant;
  }

  private compile(shape: Shape): Shader {
    const kernel = this.kernel();
    const available = this.device.limits.maxComputeWorkgroupStorageSize;
    const shader = shaderOf(kernel, standardVariant(describeKernel(kernel), shape, available));
    if (this.fits(shader)) return shader;
    throw refusal(
      `kernel "${this.translated.name}" needs ${shader.requiredLimits.maxComputeWorkgroupStorageSize} bytes of local ` +
        `memory, but the device's maxComputeWorkgroupStorageSize is ${available}`,
      'CL_OUT_OF_RESOURCES',
    );
  }

  private fits({ requiredLimits }: Shader): boolean {
    return (
      (requiredLimits.maxComputeWorkgroupStorageSize ?? 0) <=
      this.device.limits.maxComputeWorkgroupStorageSize
    );
  }
}
