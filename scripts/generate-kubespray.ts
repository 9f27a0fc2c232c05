// Writes server/data/kubespray.json from the tags of a Kubespray clone: npm run generate:kubespray -- PATH
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack } from '../server/src/ansible/kubespray/catalog/catalog';
import { extractFacts } from '../server/src/ansible/kubespray/catalog/extract';
import { isPublic, type Release } from '../server/src/ansible/kubespray/catalog/release';
import { Disk } from '../server/src/host/files/disk';
import { compareVersions } from '../server/src/values/versions';
import { ROOT } from './lib/programs';

const OLDEST_TAG = 'v2.20.0';

const [clone] = process.argv.slice(2);
if (!clone) {
  console.error('Give the path of a clone of https://github.com/kubernetes-sigs/kubespray, with its tags.');
  process.exit(2);
}
const git = (...args: string[]) => execFileSync('git', ['-C', clone, ...args], { maxBuffer: 2 ** 30 });

const tags = git('tag')
  .toString()
  .split('\n')
  .filter((tag) => /^v\d+\.\d+\.\d+$/.test(tag) && compareVersions(tag, OLDEST_TAG) >= 0);
if (!tags.includes(OLDEST_TAG)) throw new Error(`${clone} has no tag ${OLDEST_TAG}. Run "git fetch --tags" there.`);

const earlierNames = new Set<string>();
const releases = tags.sort(compareVersions).map((tag): Release => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubespray-')));
  try {
    execFileSync('tar', ['-x', '-C', folder], { input: git('archive', tag) });
    const facts = extractFacts(new Disk([folder]), folder, earlierNames);
    for (const [name, variable] of facts.variables) if (isPublic(variable)) earlierNames.add(name);
    console.error(`${tag}: ${facts.variables.size} names`);
    return { ...facts, version: tag.slice(1), label: tag };
  } finally {
    rmSync(folder, { recursive: true });
  }
});

// One variable a line, so that a new tag shows in a diff.
const lines = pack(releases).map(({ changed, ...rest }) => {
  const variables = Object.entries(changed).map(
    ([name, variable]) => `${JSON.stringify(name)}:${JSON.stringify(variable)}`,
  );
  return `${JSON.stringify(rest).slice(0, -1)},"changed":{\n${variables.join(',\n')}\n}}`;
});
writeFileSync(join(ROOT, 'server/data/kubespray.json'), `[${lines.join(',\n')}]\n`);
