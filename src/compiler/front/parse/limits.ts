/** How deep brackets, operators, statements, types and calls may nest. Every recursive walk relies on it. */
export const MAX_NESTING = 256;

/** The largest array or struct, in bytes, so that every offset fits an `int`. */
export const MAX_OBJECT_SIZE = 0x7fff_ffff;

/** The largest `constant` variable, in bytes. The compiler holds its contents in memory. */
export const MAX_CONSTANT_SIZE = 16 << 20;
