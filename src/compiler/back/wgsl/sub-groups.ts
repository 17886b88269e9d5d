/** Writes ballots and shuffles. The device's subgroup may be larger than the kernel's, and then holds several. */
import type { SubGroup } from '../../ir/ir';
import { subGroupSizeOf } from '../../sub-group-size';
import { notLowered } from '../not-lowered';
import type { Written } from './accesses';
import { expression } from './expressions';
import { bare, integerLiteral } from './scalars';
import type { Shader } from './shader';

export function writeSubGroup({ op, operands }: SubGroup, shader: Shader): Written {
  const size = subGroupSizeOf(shader.kernel.signature, shader.variant.subGroupLanes);
  const [value, lane] = operands.map((operand) => expression(operand, shader)) as [string, string];
  const own = shader.launch.lane();
  const first = `(${own} & ~${size - 1}u)`;
  if (op === 'shuffle')
    return { lines: [], values: [`subgroupShuffle(${bare(value)}, ${first} | (${lane} & ${size - 1}u))`] };
  if (op !== 'ballot') throw notLowered('WGSL', `a sub-group's ${op}`);
  const all = integerLiteral('u32', 2 ** size - 1);
  return {
    lines: [],
    values: [`(subgroupBallot(${bare(value)})[${own} / 32u] >> (${first} % 32u)) & ${all}`],
  };
}
