/**
 * Puts a test of the image's format before each read and write, and a notice of the access if the back end asks for one.
 * Formats are constants of a variant, so the test folds away in a correct kernel.
 *
 * Needs: image functions that are still `builtIn` statements.
 *
 *   x = image read_imagei(a, at);   =>   if (a is not signed) notice imageFormat(a); x = image read_imagei(a, at);
 */
import { channelTypesFor } from '../../spec/image-formats';
import { apply, compare, onlyIf, u32 } from '../ir/build';
import type { BuiltIn, Expr, Notice, NoticeSubject, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isFloat } from '../ir/scalar';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';

export const checkImages: Pass = {
  name: 'check-images',
  isFor: ({ reportsFaults }) => reportsFaults,
  run(entry, { specialisation, kernel }) {
    if (!specialisation || !kernel.signature.parameters.some(({ kind }) => kind === 'image')) return entry;
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) => {
        if (each.kind !== 'builtIn' || each.family !== 'image') return each;
        return [formatTest(each), ...(specialisation.notices?.images ? [accessNotice(each)] : []), each];
      }),
    );
  },
};

function notice({ location }: BuiltIn, subject: NoticeSubject, operands: readonly Expr[]): Notice {
  return { kind: 'notice', subject, operands, targets: [], location };
}

function formatTest(call: BuiltIn): Statement {
  const image = call.operands[0]!;
  const actual: Expr = { kind: 'image', type: 'u32', property: 'channelType', image };
  const misfits = channelTypesFor(call.name)
    .map((type) => compare('ne', actual, u32(type)))
    .reduce((a, b) => apply('and', a, b));
  return onlyIf(misfits, [notice(call, { kind: 'imageFormat', name: call.name }, [image])]);
}

function accessNotice(call: BuiltIn): Notice {
  const { name, parameterTypes } = call;
  const [image, ...rest] = call.operands;
  const sampler = parameterTypes[1]!.includes('sampler_t') ? rest.shift()! : u32(0);
  const [, axes, layered] = /image(\d)d(_array)?/.exec(parameterTypes[0]!)!;
  const coordinates = rest.slice(0, Number(axes) + (layered ? 1 : 0));
  const hasIntegerCoordinates = !isFloat(coordinates[0]!.type);
  return notice(call, { kind: 'imageAccess', name, hasIntegerCoordinates }, [
    image!,
    sampler,
    ...coordinates,
  ]);
}
