// Constraints on one scalar.
import { UNIT } from '../../../values/quantity';
import { nameOf, type Site } from '../../../schema/walk';
import { replaceSpan, replaceValue } from '../../../text/edit/edits';
import { closest } from '../../../util/similar';
import type { Node } from '../../../text/tree';
import { listed, show } from '../../../text/wording';
import { changeTo, type Fix, safeFix, unsafeFix } from '../../rule';
import { all, type Constraint } from './spec';
import type { FaultKind, Validator } from './validator';
import { amountOf, textOf } from './reading';

export const MAX_INT32 = 2 ** 31 - 1;

export function oneOf(...choices: string[]): Constraint {
  return (site, validator) => requireChoice(site, choices, validator);
}

export function requireChoice(site: Site, choices: readonly unknown[], validator: Validator): void {
  const value = textOf(site.node);
  if (value === undefined || choices.includes(value)) return;
  const words = choices.map(String).filter(Boolean);
  validator.refuse('choice', site, `${nameOf(site)} takes ${listed(words, 'or')}`, {
    found: `not ${show(site.node)}`,
    fix: choiceFix(site.node, words),
  });
}

/** Safe when only the letter case differs. */
export function choiceFix(node: Node, choices: readonly string[]): Fix | undefined {
  const meant = closest(node.text, choices) ?? (choices.length === 1 ? choices[0] : undefined);
  const fix = meant?.toLowerCase() === node.text.toLowerCase() ? safeFix : unsafeFix;
  return meant === undefined ? undefined : fix(`Change to "${meant}"`, replaceValue(node, meant));
}

export function between(least: number, most: number): Constraint {
  return (site, validator) => {
    const value = site.node.number;
    if (value === undefined || (value >= least && value <= most)) return;
    validator.refuse('value', site, `${nameOf(site)} must be ${rangeInWords(least, most)}`, {
      found: `not ${show(site.node)}`,
    });
  };
}

function rangeInWords(least: number, most: number): string {
  if (most === Infinity) return `at least ${least}`;
  if (least === -Infinity) return `at most ${most}`;
  return least === most ? String(least) : `between ${least} and ${most}`;
}

export const atLeast = (least: number): Constraint => between(least, Infinity);
export const atMost = (most: number): Constraint => between(-Infinity, most);
export const notNegative = atLeast(0);
export const positive = atLeast(1);
export const portNumber = between(1, 65535);

interface MustOptions {
  /** Guesses what was meant. The guess is offered only if it holds. */
  readonly mend?: (text: string) => string;
  readonly kind?: FaultKind;
}

/** `demand` completes "must": `be an absolute path`. */
export function must(
  demand: string,
  holds: (text: string) => boolean,
  { mend, kind = 'value' }: MustOptions = {},
): Constraint {
  return (site, validator) => {
    const text = textOf(site.node);
    if (text === undefined || holds(text)) return;
    const meant = mend?.(text);
    const fix = meant && holds(meant) ? changeTo(site.node, meant) : undefined;
    validator.refuseValue(kind, site, `${nameOf(site)} must ${demand}`, { fix });
  };
}

export const matching = (pattern: RegExp, demand: string): Constraint => must(demand, (text) => pattern.test(text));
export const maxLength = (bytes: number): Constraint =>
  must(`be no more than ${bytes} bytes long`, (text) => Buffer.byteLength(text) <= bytes);
export const notEmpty = must('not be empty', (text) => text !== '');
export const trimmed = must('not have leading or trailing whitespace', (text) => text === text.trim(), {
  mend: (text) => text.trim(),
});
export const notBlank = must('not be blank', (text) => text.trim() !== '');

export const absolutePath = must('be an absolute path', (path) => path.startsWith('/'), { mend: (path) => `/${path}` });
export const withoutBacksteps = must('not contain ".."', (path) => !path.split('/').includes('..'));
export const relativePath = all(
  must('be a relative path', (path) => !path.startsWith('/'), { mend: (path) => path.replace(/^\/+/, '') }),
  withoutBacksteps,
);
/** The kubelet keeps names that start with two dots for itself. */
export const projectedPath = all(
  relativePath,
  must('not start with ".."', (path) => !path.startsWith('..')),
);

export const fileMode: Constraint = (site, validator) => {
  const { node } = site;
  if (node.number === undefined || (node.number >= 0 && node.number <= 0o777)) return;
  const isMeantOctal = /^[1-7][0-7]{2}$/.test(node.text) && !node.traits?.derived && !node.traits?.aliasOf;

  validator.refuse('value', site, `${nameOf(site)} must be a number between 0 and 0777 (octal)`, {
    found: `not ${show(node)}${isMeantOctal ? ', which is decimal without a leading zero' : ''}`,
    fix: isMeantOctal ? octalFix(node) : undefined,
  });
};

/** For a file mode whose digits are meant as octal. A flow collection may be JSON, which has only decimals. */
export function octalFix(node: Node): Fix | undefined {
  const mode = node.parent?.style === 'flow' ? String(parseInt(node.text, 8)) : node.text.padStart(4, '0');
  return unsafeFix(`Change to ${mode}`, replaceSpan(node, mode));
}

function amount(demand: string, holds: (amount: bigint) => boolean): Constraint {
  return (site, validator) => {
    const value = amountOf(site.node);
    if (value !== undefined && !holds(value)) {
      validator.refuse('resources', site, `${nameOf(site)} must be ${demand}`, { found: `not ${show(site.node)}` });
    }
  };
}

export const amountNotNegative = amount('greater than or equal to 0', (value) => value >= 0n);
export const amountPositive = amount('greater than 0', (value) => value > 0n);
export const amountWhole = amount('an integer', (value) => thousandths(value) % 1000n === 0n);

/** The server rounds the amounts of resources up to this precision before it looks at them. */
export function thousandths(value: bigint): bigint {
  const step = UNIT / 1000n;
  return (value + (value < 0n ? 1n - step : step - 1n)) / step;
}

/** A number of pods, or a percentage. */
export const countOrPercent = all(
  notNegative,
  must('be a number without quotes, or a whole percentage such as "25%"', (text) => /^\d+%$/.test(text)),
);
export const atMost100Percent = must(
  'not be greater than 100%',
  (text) => !/^\d+%$/.test(text) || parseInt(text, 10) <= 100,
);
