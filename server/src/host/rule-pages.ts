import { join } from 'node:path';

/** The build puts a page for each rule beside the bundle. */
export function rulePagePath(id: string): string {
  return join(__dirname, 'rules', `${id}.md`);
}
