/** What OpenCL asks of a kernel beyond what it asks of other functions. */
import type { Checker } from './checker';
import { quote } from './spelling';
import type { Parameter, UserFunction } from './tree';
import { innermostElement, type RecordDeclaration, type Type, unqualified } from './types';

export function requireKernelSignature(
  checker: Checker,
  kernel: UserFunction,
  parameters: readonly Parameter[],
): void {
  const { location } = kernel;
  for (const parameter of parameters) checker.attempt(() => requireParameter(checker, parameter));
  if (kernel.result.kind !== 'void') checker.reject(location, 'kernel must have void return type');
  if (kernel.linkage === 'internal') checker.reject(location, 'kernel functions cannot be declared static');
  if (kernel.name === 'main') checker.reject(location, "kernel cannot be called 'main'");
}

function requireParameter(checker: Checker, { type, location }: Parameter): void {
  const sharesPointers = checker.dialect.options.version >= 200;
  if (type.kind === 'pointer') {
    const { space, kind } = type.target;
    if (space === 'private' || space === 'generic') {
      const spaces = "'__global', '__constant' or '__local'";
      checker.reject(
        location,
        `pointer arguments to kernel functions must reside in ${spaces} address space`,
      );
    }
    if (kind === 'pointer' && !sharesPointers) {
      checker.reject(location, 'kernel parameter cannot be declared as a pointer to a pointer');
    }
    return;
  }
  const culprit = findUnpassable(type, sharesPointers);
  if (!culprit) return;
  const reason = type.kind === 'record' ? `, as it holds ${quote(culprit)}` : '';
  checker.reject(
    location,
    `${quote(unqualified(type))} cannot be used as the type of a kernel parameter${reason}`,
  );
}

/** By struct, as many kernels and fields may have one type. */
const unpassableParts = new WeakMap<RecordDeclaration, Type | undefined>();

/** A part whose size or meaning the host cannot know. */
function findUnpassable(outer: Type, sharesPointers: boolean): Type | undefined {
  const type = innermostElement(outer);
  if (type.kind === 'number') return type.element === 'bool' || type.isAddressSized ? type : undefined;
  if (type.kind === 'pointer') return sharesPointers ? undefined : type;
  if (type.kind !== 'record') return type.kind === 'event' || type.kind === 'atomic' ? type : undefined;
  const { record } = type;
  if (record.layout && !unpassableParts.has(record)) {
    const parts = record.layout.fields.map((field) => findUnpassable(field.type, sharesPointers));
    unpassableParts.set(record, parts.find(Boolean));
  }
  return unpassableParts.get(record);
}
