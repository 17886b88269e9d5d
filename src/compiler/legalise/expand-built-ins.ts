/**
 * Turns the image accesses and collectives that the target does not implement itself into calls of the library's code.
 *
 *   x = image read_imagef(picture, at);   =>   x = call read_imagef(picture, at);
 */
import type { Pass } from '../ir/pass';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';

export const expandBuiltIns: Pass = {
  name: 'expand-built-ins',
  run: (entry, { capabilities }) =>
    rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (statement) => {
        if (statement.kind !== 'builtIn' || capabilities.builtIns.includes(statement.family))
          return statement;
        const { callee, operands, targets, location } = statement;
        return { kind: 'call', callee, operands, targets, location };
      }),
    ),
};
