/**
 * Every entry point, validated and implemented once. The public APIs only change the calling convention.
 *
 * - `../prototypes` declares the parameters of each. They keep the C order, without counts and out-parameters.
 * - Their TypeScript types are for users: at run time each argument is decoded as if it could be anything.
 * - A refusal is a thrown `CLError`. A status result is `undefined`, and a query's result is an `Info`.
 * - Callbacks get their arguments in the C order, with `userData` last.
 */

export * from './build';
export * from './command-buffer';
export * from './context';
export * from './event';
export * from './gl-sharing';
export * from './image';
export * from './kernel';
export * from './launch';
export * from './map';
export * from './memory';
export * from './platform';
export * from './program';
export * from './queue';
export * from './recording';
export * from './sampler';
export * from './svm';
export * from './transfers';
