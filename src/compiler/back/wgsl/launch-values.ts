/** The work-item functions, from WGSL's built-in inputs and the dispatch's parameters. */
import { type Size3, volumeOf } from '../../../common/size3';
import type { Dimension, LaunchValue } from '../../ir/ir';
import type { Coarsening } from '../../specialisation';
import { notLowered } from '../not-lowered';
import { FOLDED_ROW_LENGTH, type WgslVariant } from './interface';
import type { Parameters } from './parameters';

const builtins = {
  global_id: { name: 'global_invocation_id', type: 'vec3u' },
  local_id: { name: 'local_invocation_id', type: 'vec3u' },
  group_id: { name: 'workgroup_id', type: 'vec3u' },
  local_index: { name: 'local_invocation_index', type: 'u32' },
  group_count: { name: 'num_workgroups', type: 'vec3u' },
  lane_id: { name: 'subgroup_invocation_id', type: 'u32' },
};

type Input = keyof typeof builtins;

export class LaunchValues {
  private readonly inputs = new Set<Input>();
  /** The inputs that other functions than `main` read, from a private copy. */
  private readonly copied = new Set<Input>();
  private inMain = false;

  /** @param isFlat Whether a group runs as one row. Some drivers make subgroups of the tiles of any other shape. */
  constructor(
    private readonly variant: WgslVariant,
    private readonly parameters: Parameters,
    private readonly isFlat: boolean,
    private readonly coarsening: Coarsening | null,
  ) {}

  get groupShape(): Size3 {
    const { localSize } = this.variant;
    if (this.coarsening) {
      const { dimension, factor, groupSize } = this.coarsening;
      return groupSize.with(dimension, groupSize[dimension] / factor) as unknown as Size3;
    }
    return this.isFlat ? [volumeOf(localSize), 1, 1] : localSize;
  }

  read(value: LaunchValue, dimension: Dimension): string {
    const { partial, localSize } = this.variant;
    switch (value) {
      case 'globalId':
        return partial
          ? `(${this.position(dimension)} + ${this.read('globalOffset', dimension)})`
          : this.position(dimension);
      case 'localId':
        return this.localId(dimension);
      case 'groupId': {
        const group = this.variant.folded ? this.foldedGroup() : this.input('group_id', dimension);
        return partial
          ? `(${group} + ${this.parameters.word({ kind: 'launch', value: 'firstGroup', dimension })})`
          : group;
      }
      case 'localSize':
        return `${localSize[dimension]}u`;
      case 'subGroupSize':
        throw notLowered('WGSL', 'the size of a sub-group');
      default:
        return this.parameters.word({ kind: 'launch', value, dimension });
    }
  }

  /** The work-item's place in its subgroup. */
  lane(): string {
    return this.variable('lane_id');
  }

  /** The work-item's place in an array where each group of the dispatch has `groupStride` elements. */
  slot(groupStride: number): string {
    const [id, count] = [this.variable('group_id'), this.variable('group_count')];
    const group = `${id}.x + ${count}.x * (${id}.y + ${count}.y * ${id}.z)`;
    return `(${group}) * ${groupStride}u + ${this.variable('local_index')}`;
  }

  get usesSubgroups(): boolean {
    return this.isFlat || this.inputs.has('lane_id');
  }

  /** The condition under which a work-item of a padded or folded dispatch has nothing to do. */
  pastTheEnd(): string | null {
    if (this.coarsening) return null;
    if (this.variant.folded) return `${this.position(0)} >= ${this.read('globalSize', 0)}`;
    const padded = ([0, 1, 2] as const).filter((dimension) => this.variant.localSize[dimension] > 1);
    if (!this.variant.padded || padded.length === 0) return null;
    return padded
      .map((dimension) => `${this.position(dimension)} >= ${this.read('globalSize', dimension)}`)
      .join(' || ');
  }

  /** Dawn drops bounds checks that it can prove idle, but only for an index that comes straight from an input. */
  enterMain(): void {
    this.inMain = true;
  }

  declare(): { variables: string[]; entryParameters: string[]; prologue: string[] } {
    return {
      variables: [...this.copied].map((name) => `var<private> own_${name}: ${builtins[name].type};`),
      entryParameters: [...this.inputs].map(
        (name) => `@builtin(${builtins[name].name}) ${name}: ${builtins[name].type}`,
      ),
      prologue: [...this.copied].map((name) => `own_${name} = ${name};`),
    };
  }

  private foldedGroup(): string {
    return `(${this.input('group_id', 0)} + ${this.input('group_id', 1)} * ${FOLDED_ROW_LENGTH}u)`;
  }

  /** The global id without the offset. */
  private position(dimension: Dimension): string {
    const { partial, folded, localSize } = this.variant;
    if (!partial && !folded && !this.isFlat) return this.input('global_id', dimension);
    const group = this.read('groupId', dimension);
    const size = partial ? this.read('enqueuedLocalSize', dimension) : `${localSize[dimension]}u`;
    return `(${group} * ${size} + ${this.localId(dimension)})`;
  }

  private localId(dimension: Dimension): string {
    const { localSize } = this.variant;
    if (!this.isFlat || volumeOf(localSize) === localSize[0]) return this.input('local_id', dimension);
    const stride = localSize.slice(0, dimension).reduce((product, size) => product * size, 1);
    return `(${this.input('local_id', 0)} / ${stride}u % ${localSize[dimension]}u)`;
  }

  private input(name: Input, dimension: Dimension): string {
    return `${this.variable(name)}.${'xyz'[dimension]}`;
  }

  private variable(name: Input): string {
    this.inputs.add(name);
    if (!this.inMain) this.copied.add(name);
    return this.inMain ? name : `own_${name}`;
  }
}
