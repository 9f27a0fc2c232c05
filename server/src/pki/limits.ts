/** Bounds on the work for one value. Past one, the value is listed as not checked. */
export const PKI_LIMITS = {
  certificatesInValue: 1000,
  chainLength: 32,
  /** Go gives up at the same count. */
  signersTried: 100,
  nameComparisons: 250_000,
} as const;
