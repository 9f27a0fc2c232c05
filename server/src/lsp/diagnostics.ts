import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Connection, type Diagnostic } from 'vscode-languageserver/node';
import type { Diagnosis } from '../engine/finding';
import type { Workspace } from '../engine/workspace';
import { rulePagePath } from '../host/program/rule-pages';
import type { InitializationOptions } from '../protocol/settings';
import type { Places } from './places';

/** The parts of a session that publishing needs. */
interface Editor {
  readonly connection: Connection;
  readonly workspace: Workspace;
  readonly openDocuments: ReadonlyMap<string, { readonly version: number }>;
  readonly places: Places;
  readonly options: InitializationOptions;
}

const SEVERITY_CODES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toDiagnostic({ places, options }: Editor, finding: Diagnosis): Diagnostic {
  return {
    range: places.range(finding),
    severity: SEVERITY_CODES[finding.severity],
    source: 'kubeproof',
    code: finding.rule,
    codeDescription: {
      href: options.isKubeproofClient
        ? explainCommandUri(finding.rule)
        : pathToFileURL(rulePagePath(finding.rule)).href,
    },
    message: finding.message,
    relatedInformation: finding.related.map((related) => ({
      location: places.location(related),
      message: related.message,
    })),
  };
}

function explainCommandUri(rule: string): string {
  return `command:kubeproof.explainRule?${encodeURIComponent(JSON.stringify([rule]))}`;
}

export class DiagnosticPublisher {
  /** What the editor shows for each file, to send only what differs. */
  private readonly published = new Map<string, string>();
  /** The files whose findings came from a summary, with their versions then. */
  private readonly early = new Map<string, number | undefined>();

  constructor(private readonly editor: Editor) {}

  publishChanges(): void {
    const { workspace, openDocuments } = this.editor;
    for (const [path, version] of this.early) {
      if (!workspace.isIndexed && openDocuments.get(path)?.version === version) continue;
      this.early.delete(path);
      this.publish(path, workspace.diagnosesIn(path));
    }
    for (let files = workspace.takeChangedFiles(); files.length > 0; files = workspace.takeChangedFiles())
      for (const path of files) if (!this.early.has(path)) this.publish(path, workspace.diagnosesIn(path));
  }

  /** They stay until the file is edited or the workspace is read. */
  publishEarly(path: string, findings: readonly Diagnosis[]): void {
    this.early.set(path, this.editor.openDocuments.get(path)?.version);
    this.publish(path, findings);
  }

  private publish(path: string, findings: readonly Diagnosis[]): void {
    const { openDocuments, places, connection } = this.editor;
    const version = openDocuments.get(path)?.version;
    const diagnostics = findings.map((finding) => toDiagnostic(this.editor, finding));
    const shown =
      diagnostics.length === 0 && version === undefined ? undefined : JSON.stringify([version, diagnostics]);
    if (shown === this.published.get(path)) return;
    if (shown === undefined) this.published.delete(path);
    else this.published.set(path, shown);
    void connection.sendDiagnostics({ uri: places.uri(path), version, diagnostics });
  }
}
