/** The text of each .cl and .wgsl file under this folder, by its path from here. `scripts/build.mjs` writes the module. */
export declare const embedded: Readonly<Record<string, string>>;
/** A SHA-256, in hex, that changes with anything in `compiler/`, `common/`, `spec/`, `backends/translating/` or `api/compiler/`. */
export declare const digest: string;
