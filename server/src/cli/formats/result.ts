import type { Finding } from '../../engine/finding';
import { kubectlCommand } from '../../engine/kubectl-command';
import { maskedTextOf } from '../../engine/secrecy';
import { identityOf } from '../../kubernetes/cluster/live-paths';
import { clusterSnapshot } from '../../kubernetes/cluster/questions';
import { LineMap } from '../../text/lines';
import { remember } from '../../util/memo';
import { notCheckedIn, type Gap, type Targets } from '../workspace/targets';
import { Places } from './places';

interface Counts {
  readonly fixesApplied: number;
  /** The findings that the baseline hid. */
  readonly baselined: number;
  /** With `--since`, the findings that the earlier commit had too. */
  readonly old: number | undefined;
}

/** What the output formats are given. */
export class CheckResult extends Places {
  readonly notChecked: readonly Gap[];
  readonly counts: Counts & { readonly files: number; readonly objects: number; readonly inFull: number };
  /** The context that was checked, with the number of objects read. */
  readonly cluster: { context: string; version: string | undefined; objects: number } | undefined;
  /** A file's lines with secrets masked: the only text of it that output may show. */
  readonly shownLines = remember((file) => new LineMap(maskedTextOf(this.targets.workspace.db, file)));

  constructor(
    targets: Targets,
    readonly findings: readonly Finding[],
    counts: Counts,
  ) {
    super(targets);
    const { workspace, includes } = targets;
    const files = [...workspace.files].filter(includes);
    const { cluster, objects } = workspace.db.read(clusterSnapshot);
    this.notChecked = notCheckedIn(targets);
    this.counts = { ...counts, files: files.length, ...workspace.objectCounts(files) };
    this.cluster = cluster && { context: cluster.name, version: cluster.version, objects: objects.size };
  }

  /** For formats whose places can only be files, so that the message must name a live object. */
  messageWithObject(finding: Finding): string {
    return identityOf(finding.file) ? `${this.placeOf(finding)}: ${finding.message}` : finding.message;
  }

  commandFor(finding: Finding): string | undefined {
    const shell = process.platform === 'win32' ? 'powershell' : 'posix';
    return kubectlCommand(this.targets.workspace.db, finding, this.findings, shell);
  }
}
