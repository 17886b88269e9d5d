/** What a memory statement with resolved pointers touches, and who checks it. */
import type { AccessKind, Expr, IrKernel, MemoryStatement, Region } from '../ir/ir';
import { sizeOf } from '../ir/scalar';
import type { KernelSignature } from '../signature';
import type { Specialisation } from '../specialisation';

export interface Touch {
  readonly pointer: Expr;
  readonly access: AccessKind;
  readonly size: number;
}

/** A copy has two, and reads first. */
export function touchesOf(statement: MemoryStatement): Touch[] {
  const { pointer } = statement;
  switch (statement.kind) {
    case 'load': {
      const size = statement.targets.length * sizeOf(statement.targets[0]!.type);
      return [{ pointer, access: statement.volatile ? 'volatileRead' : 'read', size }];
    }
    case 'store':
      return [
        { pointer, access: 'write', size: statement.values.length * sizeOf(statement.values[0]!.type) },
      ];
    case 'atomic':
      return [
        {
          pointer,
          access: statement.isStore ? 'atomicStore' : 'atomic',
          size: sizeOf(statement.target.type),
        },
      ];
    case 'clear':
      return [{ pointer, access: 'write', size: statement.size }];
    case 'copy':
      return [
        { pointer: statement.source, access: 'copyFrom', size: statement.size },
        { pointer, access: 'copyTo', size: statement.size },
      ];
  }
}

export const isWrite = (access: AccessKind): boolean =>
  access === 'write' || access === 'copyTo' || access === 'atomic' || access === 'atomicStore';

/** Buffers and images, and whatever a wild pointer may lead to. */
export function isHostMemory(region: Region, signature: KernelSignature): boolean {
  const kind = region.kind === 'argument' ? signature.parameters[region.index]!.kind : region.kind;
  return kind === 'buffer' || kind === 'image' || kind === 'null';
}

/** Only our own code touches it. */
export const isInternal = (region: Region): boolean =>
  region.kind === 'printf' || (region.kind === 'allocation' && region.isScratch === true);

/** See `Specialisation.monitored`. */
export function isMonitored(region: Region, kernel: IrKernel, launch: Specialisation | null): boolean {
  if (launch?.monitored === 'all') return !isInternal(region);
  return launch?.monitored === 'host' && isHostMemory(region, kernel.signature);
}
