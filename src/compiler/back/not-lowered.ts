/** What an emitter throws for a construct that its target lacks, and that no pass has lowered. It is our fault, not the user's. */
export const notLowered = (target: string, construct: string): Error =>
  new Error(`The ${target} emitter was given ${construct}, which no pass has lowered.`);
