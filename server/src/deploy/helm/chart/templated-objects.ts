// What a Helm template will make, as far as its text shows without rendering it.
import { Resource } from '../../../kubernetes/resource';
import type { Database } from '../../../project/database';
import { plainSourceOf } from '../../../project/folders';
import { derive, unknownValue } from '../../../text/derive';

const KIND = /^kind: *["']?([A-Z]\w*)/m;
const NAME = /^metadata:[^]*?^ {1,4}name: *(.*)/m;

/** Unreadable objects that have only a kind and a name, so that references to them are unknown and not wrong. */
export function templatedObjects(db: Database, path: string): Resource[] {
  const source = plainSourceOf(db, path);
  let offset = 0;
  return source.text.split(/^(?=---)/m).flatMap((part) => {
    const kind = KIND.exec(part);
    const start = offset + (kind?.index ?? 0);
    offset += part.length;
    if (!kind) return [];
    const origin = source.span(start, start + kind[0].length);
    const written = (NAME.exec(part)?.[1] ?? '').trim().replace(/^["']|["']$/g, '');
    const name = /^[\w.:-]+$/.test(written) ? written : unknownValue(origin, written);
    return [new Resource(derive({ kind: kind[1], metadata: { name } }, origin), true)];
  });
}
