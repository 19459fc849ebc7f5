/** The keys of the patch checks. */
export const patchKeys = {};
