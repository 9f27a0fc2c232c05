// The workspace of an earlier commit, and which of the present findings it lacks.
import { kubernetesDocuments } from '../kubernetes/classify';
import type { Database, FileReader } from '../project/database';
import { earlierSide, presentSide } from '../project/earlier-side';
import { clock, pathsInFocus, workspaceRoots } from '../project/files';
import { givenSettings, SEVERITIES } from '../project/settings';
import { lineEnd, lineStart } from '../text/lines';
import { nodeAt, type Node } from '../text/tree';
import { documentCovering } from '../text/yaml/document';
import { groupBy } from '../util/grouping';
import { remember, rememberEach } from '../util/memo';
import type { Diagnosis, Finding } from './finding';
import { Workspace } from './workspace';

/** Opens it, and has the present files, which `db` holds, judged against it. */
export function openEarlierWorkspace(db: Database, reader: FileReader, files: readonly string[]): Workspace {
  const [roots, now, settings] = [db.read(workspaceRoots), db.read(clock), db.read(givenSettings)];
  const earlier = new Workspace({ reader, roots, now, settings, isSingleRun: true });
  earlier.db.set(presentSide, db);
  earlier.db.set(pathsInFocus, db.read(pathsInFocus));
  for (const file of files) earlier.add(file);
  db.set(earlierSide, { db: earlier.db, files });
  return earlier;
}

/** What identifies a finding although its lines move. */
interface Fingerprint<Kind extends Diagnosis = Diagnosis> {
  readonly finding: Kind;
  /** The rule, the field and the text at fault. */
  readonly fault: string;
  readonly object: string;
}

/** Kept, since a fix may later move a document that both sides share. */
const fingerprintsByFileOf = rememberEach((earlier: Workspace) =>
  remember((file) => earlier.diagnosesIn(file).map((each) => fingerprintOf(earlier, each)), Infinity),
);

/** The findings that a change brings. Only those earlier files are checked that can have had one of the present ones. */
export function findingsSince(earlier: Workspace, present: Workspace, findings: readonly Finding[]): Finding[] {
  if (findings.length === 0) return [];
  const changed = [...earlier.files].filter((file) => earlier.textOf(file) !== present.textOf(file));
  const files = new Set([...findings.flatMap(({ file }) => [file, ...present.checkersOf(file)]), ...changed]);
  for (const file of files) earlier.checkOnly(file);
  let old: Fingerprint[] = [...files].flatMap(fingerprintsByFileOf(earlier));
  let fresh = findings.map((each) => fingerprintOf(present, each));
  const pairBy = (keyOf: (fingerprint: Fingerprint) => string, mayPair = (_old: Fingerprint) => true) => {
    const waiting = groupBy(old.filter(mayPair), keyOf);
    const paired = new Set<Fingerprint>();
    fresh = fresh.filter((fingerprint) => {
      const twins = waiting.get(keyOf(fingerprint)) ?? [];
      // One that has become more severe is new.
      const index = twins.findIndex((twin) => rankOf(twin) <= rankOf(fingerprint));
      const [twin] = index < 0 ? [] : twins.splice(index, 1);
      if (twin) paired.add(twin);
      return !twin;
    });
    old = old.filter((fingerprint) => !paired.has(fingerprint));
  };
  // In this order, an original is paired before its copy can be.
  pairBy(({ finding, fault, object }) => `${finding.file} ${object} ${fault} ${finding.message}`);
  pairBy(({ finding, fault, object }) => `${finding.file} ${object} ${fault}`);
  pairBy(({ fault, object }) => `${object} ${fault}`);
  const isRenamed = ({ finding: { file }, object }: Fingerprint) =>
    !kubernetesDocuments(present.db, file).some(({ root }) => objectIn(root) === object);
  pairBy(({ finding, fault }) => `${finding.file} ${fault}`, isRenamed);
  return fresh.map(({ finding }) => finding);
}

function fingerprintOf<Kind extends Diagnosis>(workspace: Workspace, finding: Kind): Fingerprint<Kind> {
  const { file, start, end, rule } = finding;
  const text = workspace.textOf(file) ?? '';
  const document = documentCovering(kubernetesDocuments(workspace.db, file), start);
  const node = document?.root && nodeAt(document.root, start - document.source.offset);
  const marked = node
    ? text.slice(start, end).replace(/^["']|["']$/g, '')
    : text.slice(lineStart(text, start), lineEnd(text, start));
  const fault = [rule, node ? fieldPath(node) : '', marked.trim().replace(/\s+/g, ' ')].join('\n');
  return { finding, fault, object: objectIn(document?.root) };
}

const rankOf = ({ finding }: Fingerprint) => SEVERITIES.indexOf(finding.severity);

function objectIn(root: Node | undefined): string {
  return `${root?.get('kind')?.text} ${root?.at('metadata', 'name')?.text}`;
}

/** Without the positions of list items, which move as lines do. */
function fieldPath({ parent, name }: Node): string {
  return parent ? `${fieldPath(parent)}.${name ?? '[]'}` : '';
}
