/** The keys of landing, the ledger and alerts. */
export const landingKeys = {};
