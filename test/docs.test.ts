import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../scripts/lib/programs';
import { ruleReference } from '../scripts/lib/rule-docs';
import { allRules } from '../server/src/rules';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const manual = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

describe('the docs', () => {
  it('hold the rule pages as "npm run generate:docs" writes them', () => {
    const committed = readdirSync(join(ROOT, 'docs/rules')).map((name) => [name, read(`docs/rules/${name}`)]);
    assert.deepEqual(Object.fromEntries(committed), ruleReference());
  });

  it('link only to files that exist, and the README to every page', () => {
    const linksOf = (page) =>
      [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
    assert.deepEqual(
      ['README.md', ...manual].flatMap(linksOf).filter((target) => !existsSync(join(ROOT, target))),
      [],
    );
    assert.deepEqual(
      manual.filter((page) => !linksOf('README.md').includes(page)),
      [],
    );
  });

  it('name only rules that exist', () => {
    const ids = allRules.map(({ id }) => id);
    const named = manual.flatMap((page) =>
      [...read(page).matchAll(new RegExp(`\`((?:${ids.map((id) => id.split('/')[0]).join('|')})/[a-z-]+)\``, 'g'))].map(
        ([, id]) => id,
      ),
    );
    assert.deepEqual(
      named.filter((id) => !ids.includes(id)),
      [],
    );
  });
});
