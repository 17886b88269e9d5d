/** The code of `check` statements. */
import { isWrite } from '../../analysis/accesses';
import { convert, placeOf } from '../../ir/build';
import type { Check, Region } from '../../ir/ir';
import { offsetOf, plainPlaceOf } from './addresses';
import { type Code, i32, memory, op, when } from './code';
import { Header, type InputSource } from './interface';
import { bitsOf, LANES, repeated } from './lanes';
import { callHost } from './tables';
import type { Values } from './values';

/** The lanes of an access with a larger stride are checked one by one. */
const MAX_STRIDE = 2 ** 20;

export function emitCheck(values: Values, check: Check): void {
  const { tables } = values;
  const { size, align, location } = check;
  const { region, bytes, limited } = plainPlaceOf(values, check.pointer);
  const site =
    tables.sites.push({ kind: check.access, slot: tables.regions.numberOf(region), size, align }) - 1;
  const lowBits = check.isAligned ? 0 : align - 1;
  const fault = (lanes: Code): Code => [
    callHost('fault', i32(site), lanes, values.at(location), values.contextValue('item')),
    op('unreachable'),
  ];

  const inEachLane = (isCertain: boolean): void => {
    const offsets = values.pin('v128', values.vector(placeOf(check.pointer).bytes));
    const room = roomIn(values, region, size, check);
    const tests = [
      op(
        'i32x4.ge_u',
        offsets,
        typeof room === 'number'
          ? repeated(values, 'u32', room)
          : memory('v128.load32_splat', tables.input(room)),
      ),
    ];
    if (limited.length > 0) tests.push(op('i32x4.ne', offsets, values.vector(bytes)));
    if (lowBits) {
      const low = op('v128.and', offsets, repeated(values, 'u32', lowBits));
      tests.push(op('i32x4.ne', low, repeated(values, 'u32', 0)));
    }
    const failing = tests.reduce((a, b) => op('v128.or', a, b));
    const lanes = values.pin('i32', bitsOf(values.mask ? op('v128.and', failing, values.mask) : failing));
    const report = [memory('v128.store', values.inHeader(Header.offsets), offsets), fault(lanes)];
    values.emit(isCertain ? report : when(lanes, report));
  };

  const { stride, isExact } = tables.divergence.shapeOf(bytes);
  if (!isExact || Math.abs(stride!) > MAX_STRIDE || stride! & lowBits) {
    inEachLane(false);
    return;
  }

  // One test covers all lanes, whether they are active or not.
  const offset = values.pin('i32', offsetOf(values, bytes));
  const reach = (LANES - 1) * stride!;
  const room = roomIn(values, region, size + Math.abs(reach), check);
  const lowest = reach < 0 ? op('i32.add', offset, i32(reach)) : offset;
  const tests = [
    op('i32.ge_u', lowest, typeof room === 'number' ? i32(room) : values.input(room)),
    ...(lowBits ? [op('i32.and', offset, i32(lowBits))] : []),
    ...limited.map(({ operands: [index, limit] }) =>
      op('i32.gt_u', values.scalar(convert('u32', index!)), values.scalar(limit!)),
    ),
  ];
  const onFailure =
    stride === 0
      ? [memory('i32.store', values.inHeader(Header.offsets), offset), uniformFault(values, offset, fault)]
      : values.nested(() => inEachLane(!values.mask));
  values.emit(
    when(
      tests.reduce((a, b) => op('i32.or', a, b)),
      onFailure,
    ),
  );
}

function uniformFault(values: Values, offset: Code, fault: (lanes: Code) => Code): Code {
  if (!values.mask) return fault(i32(1));
  return [
    memory('v128.store', values.inHeader(Header.offsets), op('i32x4.splat', offset)),
    fault(bitsOf(values.mask)),
  ];
}

/** At how many offsets the bytes fit. Read as unsigned, a negative offset is beyond them all. */
function roomIn(values: Values, region: Region, span: number, { access }: Check): number | InputSource {
  const writes = isWrite(access);
  if (region.kind !== 'allocation')
    return { kind: 'room', slot: values.tables.regions.numberOf(region), span, writes };
  return writes && region.space === 'constant' ? 0 : Math.max(0, region.size - span + 1);
}
