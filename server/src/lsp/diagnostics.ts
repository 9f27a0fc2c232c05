import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Connection, type Diagnostic } from 'vscode-languageserver/node';
import type { Diagnosis } from '../engine/finding';
import type { Workspace } from '../engine/workspace';
import { rulePagePath } from '../host/rule-pages';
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

  constructor(private readonly editor: Editor) {}

  publishChanges(): void {
    const { workspace, openDocuments, places, connection } = this.editor;
    for (let files = workspace.takeChangedFiles(); files.length > 0; files = workspace.takeChangedFiles()) {
      for (const path of files) {
        const version = openDocuments.get(path)?.version;
        const diagnostics = workspace.diagnosesIn(path).map((finding) => toDiagnostic(this.editor, finding));
        const summary =
          diagnostics.length === 0 && version === undefined ? undefined : JSON.stringify([version, diagnostics]);
        if (summary === this.published.get(path)) continue;
        if (summary === undefined) this.published.delete(path);
        else this.published.set(path, summary);
        void connection.sendDiagnostics({ uri: places.uri(path), version, diagnostics });
      }
    }
  }
}
