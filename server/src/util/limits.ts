/** Bounds on input, each well above real use. Past one, a finding says so and the rest is still checked. */
export const LIMITS = {
  fileBytes: 64 * 2 ** 20,
  documentValues: 1_000_000,
  /** For a document that is broken or has anchors or tags, as its parser needs ten times the memory. */
  unusualDocumentLines: 200_000,
  nesting: 200,
  valuesFromAliases: 200_000,
  iniCharacters: 8 * 2 ** 20,
  inventoryHosts: 100_000,
} as const;
