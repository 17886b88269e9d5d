/** `strictcl/algorithms`: parallel building blocks. Each is one sequence of `strictcl/compute`. */
export type { Operand, Operands, Scalar } from './expression';
export { histogram } from './histogram';
export type { Span } from './job';
export { map } from './map';
export type { Operator } from './operators';
export { normal, type RandomOptions, uniform } from './random';
export { dot, mapReduce } from './reduce';
export { compact, exclusiveScan, inclusiveScan } from './scan';
export { type SortOptions, sort } from './sort';
