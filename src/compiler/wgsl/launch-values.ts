/** The work-item functions, from WGSL's built-in inputs and the dispatch's parameters. */
import { u32 } from '../ir/build';
import type { Dimension, Expr, LaunchValue } from '../ir/ir';
import type { WgslVariant } from './interface';
import type { Parameters } from './parameters';

const builtins = {
  global_id: 'global_invocation_id',
  local_id: 'local_invocation_id',
  group_id: 'workgroup_id',
};

/** What a dispatch of a whole range without an offset leaves no doubt about. */
export function knownForVariant(leaf: Expr, { partial, localSize }: WgslVariant): Expr {
  if (leaf.kind !== 'launch' || partial) return leaf;
  if (leaf.value === 'globalOffset') return u32(0);
  return leaf.value === 'enqueuedLocalSize' ? u32(localSize[leaf.dimension]) : leaf;
}

export class LaunchValues {
  private readonly inputs = new Set<keyof typeof builtins>();

  constructor(
    private readonly variant: WgslVariant,
    private readonly parameters: Parameters,
  ) {}

  read(value: LaunchValue, dimension: Dimension): string {
    const { partial, localSize } = this.variant;
    switch (value) {
      case 'globalId':
        return partial
          ? `(${this.position(dimension)} + ${this.read('globalOffset', dimension)})`
          : this.position(dimension);
      case 'localId':
        return this.input('local_id', dimension);
      case 'groupId': {
        const group = this.input('group_id', dimension);
        return partial
          ? `(${group} + ${this.parameters.word({ kind: 'launch', value: 'firstGroup', dimension })})`
          : group;
      }
      case 'localSize':
        return `${localSize[dimension]}u`;
      default:
        return this.parameters.word({ kind: 'launch', value, dimension });
    }
  }

  /** The condition under which a work-item of a padded dispatch has nothing to do. */
  pastTheEnd(): string | null {
    const padded = ([0, 1, 2] as const).filter((dimension) => this.variant.localSize[dimension] > 1);
    if (!this.variant.padded || padded.length === 0) return null;
    return padded
      .map((dimension) => `${this.position(dimension)} >= ${this.read('globalSize', dimension)}`)
      .join(' || ');
  }

  /** Inputs are copied into private variables, so that any function can read them. */
  declare(): { variables: string[]; entryParameters: string[]; prologue: string[] } {
    const used = [...this.inputs];
    return {
      variables: used.map((name) => `var<private> ${name}: vec3u;`),
      entryParameters: used.map((name) => `@builtin(${builtins[name]}) given_${name}: vec3u`),
      prologue: used.map((name) => `${name} = given_${name};`),
    };
  }

  /** The global id without the offset. */
  private position(dimension: Dimension): string {
    if (!this.variant.partial) return this.input('global_id', dimension);
    const [group, size] = [this.read('groupId', dimension), this.read('enqueuedLocalSize', dimension)];
    return `(${group} * ${size} + ${this.input('local_id', dimension)})`;
  }

  private input(name: keyof typeof builtins, dimension: Dimension): string {
    this.inputs.add(name);
    return `${name}.${'xyz'[dimension]}`;
  }
}
