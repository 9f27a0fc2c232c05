// A baseline lists the findings that a repository has accepted, so that only new ones fail.
import type { Finding } from '../../engine/finding';
import { writeAtomically } from '../../host/files/atomic-write';
import { enginePath } from '../../host/files/native-paths';
import { readUserFile, typeOfPath } from '../../host/files/user-files';
import { clusterSnapshot } from '../../kubernetes/cluster/questions';
import { CLUSTER_FOLDER } from '../../project/files';
import { folderOf, isWithin, joinPath, relativePath } from '../../project/paths';
import { messageOf } from '../../text/wording';
import { parseJson } from '../../util/json';
import { UsageError } from '../command';
import type { Targets } from '../workspace/targets';
import { fingerprinter } from './fingerprint';

const FORMAT_VERSION = 1;

interface Entry {
  /** Relative to the baseline's folder, or the path of a live object. */
  readonly file: string;
  readonly rule: string;
  readonly fingerprint: string;
  count: number;
}

/** The findings that the baseline does not account for. */
export function newFindings(baseline: string, targets: Targets, findings: readonly Finding[]): Finding[] {
  const left = new Map(readEntries(baseline).map((entry) => [keyOf(entry), entry]));
  const entries = entriesOf(baseline, targets, findings);
  return findings.filter((_, index) => {
    const known = left.get(keyOf(entries[index]!));
    return !known || known.count-- <= 0;
  });
}

/** Entries for files that were not checked stay. */
export function updateBaseline(baseline: string, targets: Targets, findings: readonly Finding[]): void {
  const folder = folderOf(enginePath(baseline));
  if (!typeOfPath(folder)) throw new UsageError(`the baseline ${baseline} was not written: its folder does not exist`);
  const reported = new Set(findings.map(({ file }) => file));
  const isReplaced = (path: string) => targets.includes(path) || reported.has(path);
  const { cluster } = targets.workspace.db.read(clusterSnapshot);
  const isKept = ({ file }: Entry) => (isWithin(CLUSTER_FOLDER, file) ? !cluster : !isReplaced(joinPath(folder, file)));
  const kept = (typeOfPath(baseline) ? readEntries(baseline) : []).filter(isKept);
  const entries = new Map(kept.map((entry) => [keyOf(entry), entry]));
  for (const entry of entriesOf(baseline, targets, findings)) {
    const twin = entries.get(keyOf(entry));
    if (twin) twin.count++;
    else entries.set(keyOf(entry), entry);
  }
  const rows = [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => `    ${JSON.stringify(entry)}`);
  const text = `{\n  "version": ${FORMAT_VERSION},\n  "findings": [\n${rows.join(',\n')}\n  ]\n}\n`;
  try {
    writeAtomically(enginePath(baseline), text);
  } catch (error) {
    throw new UsageError(`the baseline ${baseline} was not written: ${messageOf(error)}`);
  }
}

function entriesOf(baseline: string, { workspace }: Targets, findings: readonly Finding[]): Entry[] {
  const folder = folderOf(enginePath(baseline));
  const fingerprintOf = fingerprinter(workspace.db);
  return findings.map((finding) => {
    const file = isWithin(CLUSTER_FOLDER, finding.file) ? finding.file : relativePath(folder, finding.file);
    return { file, rule: finding.rule, fingerprint: fingerprintOf(finding), count: 1 };
  });
}

function keyOf({ file, rule, fingerprint }: Entry): string {
  return `${file}\n${rule}\n${fingerprint}`;
}

function readEntries(baseline: string): Entry[] {
  if (!typeOfPath(baseline)) throw new UsageError(`there is no baseline ${baseline}; add --update-baseline to make it`);
  if (typeOfPath(baseline) === 'folder') throw new UsageError(`the baseline ${baseline} is a folder; name a file`);
  const stored = parseJson(readUserFile(enginePath(baseline))) as
    | { version?: unknown; findings?: unknown }
    | null
    | undefined;
  if (stored === undefined) throw new UsageError(`the baseline ${baseline} is not well-formed JSON`);
  if (typeof stored?.version === 'number' && stored.version !== FORMAT_VERSION) {
    throw new UsageError(
      `the baseline ${baseline} has format version ${stored.version}; this release reads version ${FORMAT_VERSION}`,
    );
  }
  if (stored?.version !== FORMAT_VERSION || !Array.isArray(stored.findings) || !stored.findings.every(isEntry)) {
    throw new UsageError(`${baseline} is no Kubeproof baseline`);
  }
  return stored.findings;
}

function isEntry(value: unknown): value is Entry {
  const { file, rule, fingerprint, count } = (value ?? {}) as Partial<Entry>;
  return [file, rule, fingerprint].every((text) => typeof text === 'string') && typeof count === 'number';
}
