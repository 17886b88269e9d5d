/**
 * Puts barriers where standard WGSL can prove that the whole group reaches them. OpenCL only asks that it does.
 *
 * Most kernels are left as they are. In the others the group keeps in lockstep, and goes round a loop until a vote,
 * which it reads with `workgroupUniformLoad`, says that nobody is left in it.
 *
 * Needs:  resolved pointers, and no sub-group operations. No `simplify` may follow, as it knows no uniform loads.
 * Leaves: barriers only under control flow that `analysis/uniformity.ts` accepts, or that depends on votes alone.
 *
 *   if (p[id]) { A; barrier; B; }   =>   active = p[id]; if (active) A; barrier; if (active) B;
 */
import { hasUniformBarriers } from '../analysis/uniformity';
import type { Location } from '../diagnostics';
import { assign, compare, onlyIf, read, u32 } from '../ir/build';
import type { Barrier, Block, Expr, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { GroupMemory, keepStep, localWords, word, wordAt } from './group-memory';
import { type GroupCode, inLockstep } from './lockstep';

export const makeBarriersUniform: Pass = {
  name: 'uniform-barriers',
  isFor: ({ needsUniformBarriers }) => needsUniformBarriers === true,
  run(entry, { specialisation }) {
    if (hasUniformBarriers(entry, specialisation)) return entry;
    return inLockstep(entry, new UniformVotes(specialisation));
  },
};

class UniformVotes extends GroupMemory implements GroupCode<Barrier> {
  /** Atomic, since many write it at once. WGSL clears local memory before a kernel starts. */
  private readonly yeses = localWords('yeses', 1);
  /** Plain, since not every browser takes an atomic for a uniform load. */
  private readonly verdict = localWords('verdict', 1);

  isJoint(statement: Statement): statement is Barrier {
    return statement.kind === 'barrier';
  }

  carryOut(barrier: Barrier): Block {
    return [barrier];
  }

  override vote(target: Local, condition: Expr, _round: Expr, location: Location | null): Block {
    const [anyYes, agreed] = [word('any_yes'), word('agreed')];
    const yeses = wordAt(this.yeses, u32(0));
    return [
      onlyIf(condition, [{ kind: 'store', values: [u32(1)], volatile: true, ...yeses }]),
      keepStep(location),
      onlyIf(compare('eq', this.item, u32(0)), [
        { kind: 'atomic', op: 'exchange', target: anyYes, operands: [u32(0)], ...yeses },
        this.publish(this.verdict, u32(0), read(anyYes)),
      ]),
      { kind: 'load', targets: [agreed], volatile: false, isUniform: true, ...wordAt(this.verdict, u32(0)) },
      assign(target, compare('ne', read(agreed), u32(0))),
    ];
  }
}
