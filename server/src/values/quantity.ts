// Amounts such as `250m` and `1.5Gi`, read as the API server reads them.
import { remember } from '../util/memo';

/** Billionths of a unit, which is the finest that Kubernetes keeps. */
export type Quantity = bigint;

export const UNIT: Quantity = 1_000_000_000n;

const QUANTITY = /^([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))?$/;
const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const LARGEST_EXPONENT = 400;
const LARGEST_BINARY: Quantity = (2n ** 63n - 1n) * UNIT;

/** Undefined for what the server cannot decode. Like the server, it reads a bare `Mi` as zero and rounds away from zero. */
export const parseQuantity = (written: string | number): Quantity | undefined => remembered(String(written));

/** A repository repeats a few amounts very often. */
const remembered = remember((text) => parse(text.replace(/^ +| +$/g, '')));

function parse(text: string): Quantity | undefined {
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal, exponent] = match;
  const power = decimal
    ? POWERS_OF_TEN[decimal]!
    : Math.max(-LARGEST_EXPONENT, Math.min(Number(exponent ?? 0), LARGEST_EXPONENT));
  const digits = BigInt(whole + fraction) << BigInt(binary ? 10 * ('KMGTPE'.indexOf(binary) + 1) : 0);
  const shift = power + 9 - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const exact = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  const size = binary && exact > LARGEST_BINARY ? LARGEST_BINARY : exact;
  return sign === '-' ? -size : size;
}

export const isQuantity = (text: string): boolean => parseQuantity(text) !== undefined;
