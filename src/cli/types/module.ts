/** The text of the TypeScript module for a kernel file. */

import { formatSignature } from '../../api/compiler/signatures';
import type { CheckedSource } from '../../compiler';
import { signatureOf } from '../../compiler/front/check/signatures';
import { commentFinder } from './comments';
import { docComment, identifierOf, propertyOf, RESERVED_WORDS, templateLiteral } from './syntax';
import { TypeWriter } from './type-writer';

export const HEADER = '// Written by `strictcl types`. Change the kernel file, and run that again.';

/** @param text With its includes. `checked` is its tree. */
export function moduleText(text: string, options: string, { unit, checked }: CheckedSource): string {
  const types = new TypeWriter();
  const commentOf = commentFinder(text, unit.tokens);
  const kernels = checked.functions
    .filter(({ kernel }) => kernel)
    .flatMap((kernel) => {
      const comment = commentOf(kernel.location);
      const signature = `\`${formatSignature(signatureOf(kernel, checked.options))}\``;
      const parameters = kernel.body!.parameters.map(
        ({ name, type }) => `    ${labelOf(name)}: ${types.argument(type, `${kernel.name}_${name}`)},\n`,
      );
      return [
        docComment(comment.length > 0 ? [signature, '', ...comment] : [signature], '  '),
        `  readonly ${propertyOf(kernel.name)}: compute.Kernel<[${parameters.length > 0 ? `\n${parameters.join('')}  ` : ''}]>;`,
      ];
    });
  return `${[
    `${HEADER}\nimport ${types.declarations.length > 0 ? '' : 'type '}* as compute from 'strictcl/compute';`,
    ...types.declarations,
    ['export interface Kernels {', ...kernels, '}'].join('\n'),
    `const source: compute.TypedSource<Kernels> = {\n  options: ${templateLiteral(options)},\n  text: ${templateLiteral(text)},\n};`,
    'export default source;',
  ].join('\n\n')}\n`;
}

function labelOf(name: string): string {
  return RESERVED_WORDS.includes(name) ? `${name}_` : identifierOf(name);
}
