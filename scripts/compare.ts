// Prints the findings in which two builds differ, by rule: npm run compare -- OLD_DIST NEW_DIST FOLDER... [-- FLAGS]
// Exit status: 0 they agree, 1 they differ, 2 a build could not be run.
import { join, resolve } from 'node:path';
import { groupBy } from '../server/src/util/grouping';
import { findingsOf, missingFrom, type ReportedFinding } from './lib/findings';

const words = process.argv.slice(2);
const flags = words.includes('--') ? words.splice(words.indexOf('--')).slice(1) : [];
const [oldBuild, newBuild, ...folders] = words;
if (!oldBuild || !newBuild || folders.length === 0) {
  console.error('Usage: npm run compare -- OLD_DIST NEW_DIST FOLDER... [-- FLAGS OF CHECK]');
  process.exit(2);
}

const run = (build: string, folder: string) => findingsOf(resolve(build, 'kubeproof.js'), folder, flags);
const identity = ({ rule, severity, message, file, range, fixes }: ReportedFinding) =>
  JSON.stringify([rule, severity, message, file, range, fixes]);

try {
  const changes = folders.flatMap((folder) => {
    const [before, after] = [run(oldBuild, folder), run(newBuild, folder)];
    console.error(`${folder}: ${before.length} findings before, ${after.length} after`);
    const mark = (sign: string) => (finding: ReportedFinding) => ({
      ...finding,
      sign,
      place: `${join(folder, finding.file)}:${finding.range.start.line}`,
    });
    return [
      ...missingFrom(after, before, identity).map(mark('-')),
      ...missingFrom(before, after, identity).map(mark('+')),
    ];
  });
  changes.sort((a, b) => a.rule.localeCompare(b.rule) || a.place.localeCompare(b.place));
  for (const [rule, own] of groupBy(changes, ({ rule }) => rule)) {
    const added = own.filter(({ sign }) => sign === '+').length;
    console.log(`\n${rule}: ${added} added, ${own.length - added} removed`);
    for (const { sign, place, severity, message, fixes } of own) {
      const titles = fixes.map(({ title, safe }) => ` [${safe ? 'safe' : 'unsafe'} fix: ${title}]`);
      console.log(`${sign} ${place} ${severity}: ${message}${titles.join('')}`);
    }
  }
  console.log(changes.length === 0 ? 'No finding differs.' : `\nFindings that differ: ${changes.length}`);
  process.exitCode = changes.length === 0 ? 0 : 1;
} catch (error) {
  console.error(String(error));
  process.exitCode = 2;
}
