import { nodeCrypto } from '../../pki/crypto';
import { THE_CHANGE } from '../../engine/change-check';
import type { Finding, PlacedFix } from '../../engine/finding';
import { kubectlCommand } from '../../engine/kubectl-command';
import { maskedFileOf, maskedTextOf } from '../../engine/secrecy';
import { kubernetesDocuments } from '../../kubernetes/classify';
import { identityOf, type ObjectIdentity } from '../../kubernetes/cluster/live-paths';
import { clusterSnapshot, liveResource } from '../../kubernetes/cluster/questions';
import type { Database } from '../../project/database';
import { fileKind, kindByName, yamlDocuments } from '../../project/documents';
import { textOf } from '../../project/files';
import { LineMap } from '../../text/lines';
import { maskedText, redact } from '../../text/redactor';
import type { FileRange } from '../../text/source';
import { nodeAt } from '../../text/tree';
import { documentCovering } from '../../text/yaml/document';
import { maskedForFingerprints } from '../check/fingerprint-mask';
import type { Targets } from '../workspace/targets';

const LONGEST_FINGERPRINTED_LINE = 400;

/** Counted from 1. */
export interface Point {
  readonly line: number;
  readonly column: number;
}

interface Counts {
  readonly fixesApplied?: number | undefined;
  /** The findings that the baseline hid. */
  readonly baselined?: number;
  /** With `--since`, the findings that the earlier commit had too. */
  readonly old?: number | undefined;
}

/** What the output formats are given. */
export class CheckResult {
  private readonly lineMaps = new Map<string, LineMap>();
  private readonly maskedLineMaps = new Map<string, LineMap>();
  private readonly fingerprintedLineMaps = new Map<string, LineMap>();

  constructor(
    private readonly targets: Targets,
    readonly findings: readonly Finding[],
    readonly counts: Counts = {},
  ) {}

  get fileCount(): number {
    return this.files.length;
  }

  get objectCounts(): { objects: number; inFull: number } {
    return this.targets.workspace.objectCounts(this.files);
  }

  private get files(): string[] {
    return [...this.targets.workspace.files].filter(this.targets.includes);
  }

  get notChecked(): { reason: string; files: string[] }[] {
    const { workspace, disk, includes, nameOf } = this.targets;
    const gaps = new Map([
      ...workspace.notChecked(),
      [
        'links that lead nowhere, or outside the folders that may be read',
        [...disk.unfollowedLinks].filter(kindByName),
      ],
    ]);
    return [...gaps]
      .map(([reason, files]) => ({
        reason,
        files: files.filter((file) => file === THE_CHANGE || includes(file)).map(nameOf),
      }))
      .filter(({ files }) => files.length > 0);
  }

  nameOf(path: string): string {
    return this.targets.nameOf(path);
  }

  nameInRepository(path: string): string {
    return this.targets.nameInRepository(path);
  }

  /** The context that was checked, with the number of objects read. */
  get cluster(): { context: string; version: string | undefined; objects: number } | undefined {
    const { cluster, objects } = this.targets.workspace.db.read(clusterSnapshot);
    return cluster && { context: cluster.name, version: cluster.version, objects: objects.size };
  }

  /** For a place in a live object: which object, and which field, as its lines mean nothing to the reader. */
  livePlaceOf({ file, start }: FileRange): { resource: ObjectIdentity; field: string } | undefined {
    const resource = identityOf(file);
    const root = resource && this.targets.workspace.db.get(liveResource, file)?.root;
    return resource && { resource, field: (root && nodeAt(root, start)?.path) ?? '' };
  }

  /** Such as `deploy/web.yaml:3:7`, or `Secret shop/tls, data.tls.crt`. */
  placeOf(range: FileRange): string {
    const { line, column } = this.rangeOf(range).start;
    const live = this.livePlaceOf(range);
    return `${this.nameOf(range.file)}${live ? `, ${live.field}` : `:${line}:${column}`}`;
  }

  /** For formats whose places can only be files, so that the message must name a live object. */
  messageWithObject(finding: Finding): string {
    return identityOf(finding.file) ? `${this.placeOf(finding)}: ${finding.message}` : finding.message;
  }

  commandFor(finding: Finding): string | undefined {
    return kubectlCommand(
      this.targets.workspace.db,
      finding,
      this.findings,
      process.platform === 'win32' ? 'powershell' : 'posix',
    );
  }

  rangeOf({ file, start, end }: FileRange): { start: Point; end: Point } {
    const lines = cached(this.lineMaps, file, () => this.targets.workspace.textOf(file) ?? '');
    const point = (offset: number) => {
      const { line, character } = lines.position(offset);
      return { line: line + 1, column: character + 1 };
    };
    return { start: point(start), end: point(end) };
  }

  /** Whether a fix's text may be printed: it neither touches nor writes a secret. */
  mayShow({ edits }: PlacedFix): boolean {
    return edits.every(({ file, start, end, text, basedOn }) => {
      if (identityOf(file)) return false;
      const around = (whole: string) => whole.slice(Math.max(0, start - 1), end + 1);
      const edited = maskedFileOf(this.targets.workspace.db, file);
      return around(edited.masked) === around(basedOn) && redact(maskedText(text, 'variables'), edited) === text;
    });
  }

  /** What identifies a finding wherever its lines move: its rule, its document's object and its masked line. */
  fingerprintOf(finding: Finding): string {
    const { db } = this.targets.workspace;
    const { file } = finding;
    const lines = cached(this.fingerprintedLineMaps, file, () =>
      maskedForFingerprints(
        textOf(db, file) ?? '',
        ['ini', 'ignition'].includes(fileKind(db, file)) ? [] : db.get(yamlDocuments, file),
      ),
    );
    // Where the parser stops is a fact, while the cause of a syntax error is a guess that may improve.
    const { start } = (/^(ansible\/yaml-|yaml\/)syntax$/.test(finding.rule) && finding.related[0]) || finding;
    const { line: index, character: column } = lines.position(start);
    const line = lines.line(index);
    const length = Math.min(finding.end - finding.start, LONGEST_FINGERPRINTED_LINE);
    const near = line.length <= LONGEST_FINGERPRINTED_LINE ? line : line.slice(column, column + length);
    const parts = [
      finding.rule,
      objectNameAt(db, finding),
      near
        .replace(/\s#.*$/, '')
        .trim()
        .replace(/^- +/, ''),
    ];
    return nodeCrypto().createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 32);
  }

  /** A file's lines with secrets masked: the only text of it that output may show. */
  shownLines(file: string): LineMap {
    return cached(this.maskedLineMaps, file, () => maskedTextOf(this.targets.workspace.db, file));
  }
}

function cached(maps: Map<string, LineMap>, file: string, text: () => string): LineMap {
  if (!maps.has(file)) maps.set(file, new LineMap(text()));
  return maps.get(file)!;
}

function objectNameAt(db: Database, { file, start }: FileRange): string {
  const root = documentCovering(kubernetesDocuments(db, file), start)?.root;
  return `${root?.get('kind')?.text ?? ''} ${root?.at('metadata', 'name')?.text ?? ''}`;
}
