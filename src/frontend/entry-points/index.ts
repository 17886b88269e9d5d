/**
 * Every entry point, validated and implemented once. The public APIs only change the calling convention.
 *
 * - Arguments keep the C order, without counts and out-parameters. Their declared types are for users: at run time
 *   each is decoded as if it could be anything.
 * - A refusal is a thrown `CLError`. A status result is `undefined`, and a query's result is an `Info`.
 * - Callbacks get their arguments in the C order, with `userData` last.
 */

export * from './buffer-commands';
export * from './event';
export * from './image';
export * from './image-commands';
export * from './map';
export * from './memory';
export * from './sampler';
export * from './svm';
