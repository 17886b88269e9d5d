/** The text of each .cl and .wgsl file under this folder, by its path from here. `scripts/build.mjs` writes the module. */
export declare const embedded: Readonly<Record<string, string>>;
