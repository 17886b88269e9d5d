/** Kernel signatures, written as OpenCL C. */
import { declaredSignature, type KernelParameter, type KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';

export function formatSignature(signature: KernelSignature): string {
  const { name, parameters, attributes } = declaredSignature(signature);
  const suffix = attributes ? ` __attribute__((${attributes.replaceAll(') ', '), ')}))` : '';
  return `kernel void ${name}(${parameters.map(formatParameter).join(', ')})${suffix}`;
}

export function formatParameter(parameter: KernelParameter): string {
  const { kind, name, typeName, addressSpace, access, typeQualifiers } = parameter;
  if (parameter.isImplicit) return `the ${name}`;
  const qualifier = (bit: number, word: string) => (typeQualifiers & bit ? `${word} ` : '');
  if (kind === 'image' || kind === 'pipe')
    return `${access} ${qualifier(CL.KERNEL_ARG_TYPE_PIPE, 'pipe')}${typeName} ${name}`;
  if (!typeName.endsWith('*')) return `${typeName} ${name}`;
  const constness = addressSpace === 'constant' ? '' : qualifier(CL.KERNEL_ARG_TYPE_CONST, 'const');
  const pointee = constness + qualifier(CL.KERNEL_ARG_TYPE_VOLATILE, 'volatile') + typeName.slice(0, -1);
  return `${addressSpace} ${pointee} *${qualifier(CL.KERNEL_ARG_TYPE_RESTRICT, 'restrict')}${name}`;
}
