/**
 * The Encoding Standard's "decode", from @exodus/bytes. The build compiles it into this module, because jest cannot
 * `require` an ES module.
 */
export declare function legacyHookDecode(bytes: Uint8Array, encodingWithoutMark: string): string;
