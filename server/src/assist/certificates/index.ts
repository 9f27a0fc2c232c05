import { fileRange } from '../../text/source';
import type { Assistant } from '../assistant';
import { callsAt, nodeUnder } from './find';
import { hover } from './hover';
import { lenses } from './lenses';

export const certificateAssistant: Assistant = {
  hover,
  lenses,
  /** From a caBundle to the serving Secret, or to the cert-manager Certificate that will make it. */
  definition(cursor) {
    const node = nodeUnder(cursor);
    const calls = node?.name === 'caBundle' ? callsAt(cursor.db, node.parent) : [];
    const targets = calls
      .flatMap(({ served, requested }) => [
        ...served.map(({ field }) => field.node.key),
        ...requested.map(({ location }) => location),
      ])
      .map(fileRange);
    return [...new Map(targets.map((target) => [`${target.start} ${target.file}`, target])).values()];
  },
};
