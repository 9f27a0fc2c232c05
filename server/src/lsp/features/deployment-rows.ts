import { sourcesOf } from '../../assist/manifest/edges';
import { chartToRender, isChartFile } from '../../deploy/helm/chart/folders';
import { isKustomizationFile } from '../../deploy/kustomize/kustomization';
import { deployerOf } from '../../deploy/units/builds';
import { homeOf, parentOf, type UnitId } from '../../deploy/units/ids';
import { objectsOfUnit, topsOfWorkspace, type Top } from '../../deploy/units/overview';
import { deploymentsUsing, nameOfCluster, nameOfDeployment, unitsDeploying } from '../../deploy/units/deployments';
import { unitsFrom, type Unit } from '../../deploy/units/tree';
import type { Diagnosis } from '../../engine/finding';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import type { DeploymentRow } from '../../protocol/deployments';
import { overlaps } from '../../text/edit/file-edits';
import { shownText } from '../../text/redactor';
import { fileRange, type FileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { append } from '../../util/grouping';
import type { Session } from '../session';

const KINDS = { root: 'cluster', overlay: 'overlay', chart: 'chart' };

/** The rows of the Deployments view, for one state of the workspace. */
export class DeploymentRows {
  private readonly db: Database;
  private readonly tops: readonly Top[];
  private readonly units: ReadonlyMap<UnitId, Unit>;
  /** Errors and warnings, under the units that deploy their files and all above those. */
  private readonly findings = new Map<UnitId, Diagnosis[]>();

  constructor(private readonly session: Session) {
    this.db = session.workspace.db;
    this.tops = topsOfWorkspace(this.db);
    this.units = new Map(this.tops.flatMap(({ unit }) => unitsFrom(unit)).map((unit) => [unit.id, unit]));
    for (const finding of session.workspace.allDiagnoses()) {
      if (finding.severity !== 'error' && finding.severity !== 'warning') continue;
      for (const id of new Set(this.unitsWith(finding).flatMap(withAncestors))) append(this.findings, id, finding);
    }
  }

  below(parent: UnitId | undefined): DeploymentRow[] {
    if (parent === undefined) return this.tops.map((top) => this.topRow(top));
    const unit = this.units.get(parent);
    if (!unit) return [];
    const deployers = new Set(unit.children.map(({ id }) => this.db.get(deployerOf, id)));
    const objects = objectsOfUnit(this.db, unit).filter((object) => !deployers.has(object));
    return [
      ...unit.children.map((child) => this.unitRow(child, unit)),
      ...objects.map((object, position) => this.objectRow(object, `${parent}\n${position}`, parent)),
    ];
  }

  private unitsWith({ file, scopes }: Diagnosis): UnitId[] {
    const { db } = this;
    const all = deploymentsUsing(db, file);
    const named = all.filter((id) => scopes.includes(db.get(nameOfDeployment, id)));
    const chart = chartToRender(db, file);
    return [
      // An overlay that no root deploys is its own unit.
      ...(named.length > 0 ? named : all).flatMap((id) => [id, ...unitsDeploying(db, id)]),
      ...(chart === undefined ? [] : [`${chart}/Chart.yaml`]),
    ].filter((id) => this.units.has(id));
  }

  private topRow({ is, name, unit }: Top): DeploymentRow {
    const file = is === 'root' ? unit.builds.map(homeOf)[0] : unit.id;
    const deployer = unit.children[0] && this.db.get(deployerOf, unit.children[0].id);
    const place = file === undefined ? deployer && fileRange(deployer.location) : { file, start: 0, end: 0 };
    return { ...this.row(unit.id, this.findings.get(unit.id), place), is, name, kind: KINDS[is], hasChildren: true };
  }

  /** A unit's row also stands for its deployer, which its parent builds. */
  private unitRow(unit: Unit, parent: Unit): DeploymentRow {
    const { id, label, cluster, builds, children } = unit;
    const deployer = this.db.get(deployerOf, id);
    const own = deployer ? this.findingsOf(deployer, parent.id) : [];
    const findings = [...new Set([...own, ...(this.findings.get(id) ?? [])])];
    const [kind = '', ...name] = label.split(' ');
    const destination =
      cluster !== undefined && cluster !== parent.cluster ? ` to ${nameOfCluster(this.db, cluster)}` : '';
    return {
      ...this.row(id, findings, deployer && fileRange(deployer.location)),
      is: 'unit',
      name: name.join(' '),
      kind: kind + destination,
      hasChildren: children.length > 0 || (builds.length > 0 && !isChartFile(id)),
    };
  }

  private objectRow(object: Resource, id: string, unit: UnitId): DeploymentRow {
    const { root, kind = 'object' } = object;
    // An overlay may supply the name, but the kind stands where the object is written.
    const place = fileRange(object.location.source === root.source ? object.location : root.focus);
    const name = root.at('metadata', 'name');
    return {
      ...this.row(id, this.findingsOf(object, unit), place),
      is: 'object',
      name: name ? shownText(name) : '(no name)',
      kind,
      hasChildren: false,
    };
  }

  /** Those in its own document, and on the values that others supply. */
  private findingsOf(object: Resource, unit: UnitId): Diagnosis[] {
    const files = new Set([...sourcesOf(object)].map(({ file }) => file));
    const { source } = object.root;
    const isSupplied = (node: Node, finding: FileRange): boolean =>
      node.kind === 'scalar'
        ? overlaps(fileRange(node), finding) || overlaps(fileRange(node.key), finding)
        : node.children.some((child) => isSupplied(child, finding));
    const isWhole = source.embedding === undefined && !isKustomizationFile(source.file);
    return (this.findings.get(unit) ?? []).filter(
      (finding) =>
        files.has(finding.file) &&
        ((isWhole && overlaps(fileRange(object.root), finding)) || isSupplied(object.root, finding)),
    );
  }

  private row(id: string, findings: readonly Diagnosis[] = [], place?: FileRange) {
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    return { id, errors, warnings: findings.length - errors, source: place && this.session.places.location(place) };
  }
}

function withAncestors(id: UnitId): UnitId[] {
  const parent = parentOf(id);
  return parent === undefined ? [id] : [id, ...withAncestors(parent)];
}
