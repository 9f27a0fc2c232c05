// Constraints on what a map holds once kubectl has dropped its empty fields, and on text that holds JSON.
import { nameOf } from '../../../schema/walk';
import { isObject, parseJson } from '../../../util/json';
import { refusePair } from './collections';
import type { Constraint } from './constraint';
import { isSet } from './reading';

export const notEmptyMap: Constraint = (site, judge) => {
  if (site.node.kind === 'map' && site.node.fields.every(({ isNull }) => isNull))
    judge.refuse('missing', site, `${nameOf(site)} must not be empty`);
};

/** Counts the keys too. */
export function atMostBytes(most: number): Constraint {
  return (site, judge) => {
    const bytes = site.node.fields.reduce(
      (sum, { name, string }) => sum + Buffer.byteLength(name) + Buffer.byteLength(string ?? ''),
      0,
    );
    if (bytes > most)
      judge.refuse('value', site, `${nameOf(site)} must have at most ${most} bytes`, { found: `not ${bytes}` });
  };
}

/** For a field that may not stand beside another. Unlike `atMostOne`, it can be limited to some values of the field. */
export function notBeside(name: string): Constraint {
  return (site, judge) => {
    const holder = site.parent!.node;
    if (isSet(holder, name)) refusePair(site, holder.get(name)!, judge);
  };
}

/** Whether Go can decode a text into a map or a slice, which it can from `null` too. */
export function holdsJson(text: string, shape: 'object' | 'array'): boolean {
  const value = parseJson(text);
  return value === null || (shape === 'array' ? Array.isArray(value) : isObject(value));
}
