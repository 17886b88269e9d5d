/** Makes the vector forms of a scalar function, which call it once per lane. */
import type { BuiltinOverload } from './builtin';
import { eachLane } from './template';
import { factOf, VECTOR_WIDTHS } from './type-facts';

export interface Parameter {
  readonly type: string;
  readonly name: string;
}

export interface Prototype {
  readonly name: string;
  readonly result: string;
  readonly parameters: readonly Parameter[];
}

/**
 * `option` is what follows `@lanes`: nothing, `mask` for a test whose vector form gives -1 for true, or the names of
 * the parameters that stay scalar in a second set of forms.
 */
export function vectorForms(scalar: Prototype, option: string): BuiltinOverload[] {
  const isMask = option === 'mask';
  const staying = option && !isMask ? [[], option.split(' ')] : [[]];
  return staying.flatMap((names) => VECTOR_WIDTHS.map((width) => vectorForm(scalar, width, names, isMask)));
}

function vectorForm(scalar: Prototype, width: string, staying: string[], isMask: boolean): BuiltinOverload {
  const result = (isMask ? factOf(scalar.parameters[0]!.type, 'signed') : scalar.result) + width;
  const parameters = scalar.parameters.map(({ type, name }) =>
    staying.includes(name) ? type : type.replace(/\w+/, `$&${width}`),
  );

  function definition(): string {
    const output = scalar.parameters.find(({ type }) => type.endsWith('*'));
    const operand = (parameter: Parameter, lane: string): string => {
      if (parameter === output) return `&out${lane}`;
      return staying.includes(parameter.name) ? parameter.name : `${parameter.name}.s${lane}`;
    };
    const calls = eachLane(width, (lane) => {
      const call = `${scalar.name}(${scalar.parameters.map((parameter) => operand(parameter, lane))})`;
      return isMask ? `-(${result.replace(width, '')})${call}` : call;
    });
    const head = `${result} ${scalar.name}(${parameters.map((type, at) => `${type} ${scalar.parameters[at]!.name}`)})`;
    if (!output) return `${head} { return (${result})(${calls}); }`;

    const element = output.type.slice(0, -1);
    const outputs = eachLane(width, (lane) => `out${lane}`);
    return `${head} {
      ${element} ${outputs};
      ${result} result = (${result})(${calls});
      *${output.name} = (${element}${width})(${outputs});
      return result;
    }`;
  }
  return { result, parameters, definition };
}
