// The Kubeproof view: findings by object, certificates by days left, and what was not checked.
import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, type TreeDataProvider } from 'vscode';
import type {
  ClusterReport,
  ReportedCertificate,
  ReportedFinding,
  ReportedObject,
} from '../../../server/src/protocol/cluster';
import { ICONS, opening } from '../tree-items';

const MAX_OBJECTS_EXPANDED = 20;
/** About what fits a nested row at the side bar's default width. */
const LINE = /\S.{0,31}(?=\s|$)|\S{32}/g;
const MAX_LINES = 5;
const PASS = new ThemeIcon('pass', new ThemeColor('testing.iconPassed'));
const VALIDITY_ICONS = { expired: ICONS.error, 'not-yet-valid': ICONS.error, expiring: ICONS.warning, valid: PASS };

export class Row extends TreeItem {
  constructor(
    label: string,
    properties: Partial<TreeItem> = {},
    readonly children: readonly Row[] = [],
    readonly fix?: ReportedFinding['fix'],
  ) {
    super(label, children.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None);
    Object.assign(this, { contextValue: fix && 'fixable' }, properties);
  }
}

export class ClusterTree implements TreeDataProvider<Row> {
  private readonly changes = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private rows: readonly Row[] = [];

  /** `failure` says why the report could not be renewed. */
  show(report: ClusterReport | undefined, failure?: string): void {
    const notice = failure
      ? [wrappedRow(`Old result. The last check failed: ${failure}.`, { iconPath: ICONS.warning })]
      : [];
    this.rows = report ? [...notice, ...sectionsOf(report)] : [];
    this.changes.fire(undefined);
  }

  getTreeItem(row: Row): TreeItem {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return [...(row?.children ?? this.rows)];
  }
}

function sectionsOf({ objects, certificates, moreCertificates, fileFindings, notChecked }: ClusterReport): Row[] {
  const section = (label: string, count: number, rows: Row[]) =>
    rows.length > 0 ? [new Row(label, { description: String(count) }, rows)] : [];
  const findings = objects.map((object) => objectRow(object, objects.length <= MAX_OBJECTS_EXPANDED));
  const showProblems = { title: 'Show Problems', command: 'workbench.actions.view.problems' };
  const inFiles = new Row(`${fileFindings} in workspace files`, {
    iconPath: new ThemeIcon('files'),
    command: showProblems,
  });
  const all = [...findings, ...(fileFindings > 0 ? [inFiles] : [])];
  return [
    ...section(
      'Findings',
      objects.flatMap((object) => object.findings).length + fileFindings,
      all.length > 0 ? all : [new Row('None', { iconPath: PASS })],
    ),
    ...section('Certificates', certificates.length + moreCertificates, [
      ...certificates.map(certificateRow),
      ...(moreCertificates > 0 ? [new Row(`${moreCertificates} more that end later`)] : []),
    ]),
    ...section(
      'Not checked',
      notChecked.length,
      notChecked.map((reason) => wrappedRow(reason, { iconPath: new ThemeIcon('circle-slash') })),
    ),
  ];
}

function objectRow({ kind, name, findings }: ReportedObject, isExpanded: boolean): Row {
  const worst = findings[0]!;
  const collapsibleState = isExpanded ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  return new Row(
    name,
    { description: kind, iconPath: ICONS[worst.severity], command: opening(worst), collapsibleState },
    findings.map(findingRow),
  );
}

function findingRow(finding: ReportedFinding): Row {
  const { message, rule, severity, fix } = finding;
  const tooltip = fix ? `${message}\n\nFix: ${fix.title}` : message;
  // The first sentence, without the error that it quotes.
  const cause = message.split(/(?<=\.) (?=[A-Z(])/, 1)[0]!.replace(/ \("[^()]*"\)\.$/, '.');
  return wrappedRow(
    cause,
    { tooltip: `${tooltip}\n\n${rule}`, iconPath: ICONS[severity], command: opening(finding) },
    fix,
  );
}

/** A tree cuts a long label off, so the rest of the sentence follows in rows below it. */
function wrappedRow(text: string, properties: Partial<TreeItem>, fix?: Row['fix']): Row {
  const [first = '', ...rest] = text.match(LINE) ?? [];
  const { command, tooltip = text } = properties;
  const lines = rest.length < MAX_LINES ? rest : [...rest.slice(0, MAX_LINES - 2), rest.slice(MAX_LINES - 2).join(' ')];
  const below = lines.map((line) => new Row(line, { command, tooltip }));
  return new Row(first, { ...properties, tooltip, accessibilityInformation: { label: text } }, below, fix);
}

function certificateRow(certificate: ReportedCertificate): Row {
  const { subject, holder, daysLeft, endsOn, validity } = certificate;
  const days = `${daysLeft} ${daysLeft === 1 ? 'day' : 'days'}`;
  const left = { expired: 'Expired', 'not-yet-valid': 'Not valid yet', expiring: days, valid: days }[validity];
  const tooltip = `${subject}\nValid until ${endsOn}\n${holder}`;
  return new Row(`${left} · ${subject}`, {
    description: holder,
    tooltip,
    iconPath: VALIDITY_ICONS[validity],
    command: opening(certificate),
  });
}
