/** What one compilation may cost. docs/programs.md states these. */

/** Characters in the source and all that it includes. */
export const MAX_SOURCE_SIZE = 2 ** 24;
/** Tokens after preprocessing. */
export const MAX_TOKENS = 2 ** 22;
export const MAX_INCLUDE_DEPTH = 200;
export const MAX_INCLUDES = 2 ** 16;
/** Tokens that macros read as arguments or produce, and characters that `#` and `##` make. */
export const MAX_EXPANSION = 2 ** 23;
/** What a use of a macro adds to that, even if it gives no tokens. */
export const COST_OF_USE = 4;
/** Macro calls within macro arguments, and operators within a `#if`. */
export const MAX_NESTING = 256;
