/** Bounds on input, each well above real use. Past one, a finding says so and the rest is still checked. */
export const LIMITS = {
  fileBytes: 64 * 2 ** 20,
  documentCharacters: 8 * 2 ** 20,
  nesting: 200,
  valuesFromAliases: 200_000,
  inventoryHosts: 100_000,
} as const;
