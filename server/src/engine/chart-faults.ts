// What a rule finds in a rendered object, at a value that the user did not write, is put on the release.
import { objectsOfRendering, printedAt, type Printed } from '../deploy/helm/release/rendered';
import { renderingFor, withoutRandomText } from '../deploy/helm/release/request';
import { mayDependOnUnknown } from '../deploy/helm/values/given';
import type { Database } from '../project/database';
import type { Node } from '../text/tree';
import { quote } from '../text/wording';
import { isErrorOrWarning, type Outcome, type Report } from './finding';

/** A fault that the chart also has with its own defaults is a note, and advice on a chart's text is dropped. */
export function withChartFaultsOnReleases(db: Database, outcome: Outcome): Outcome {
  if (!outcome.reports.some(({ at }) => printedAt(at))) return outcome;
  const reports = outcome.reports.flatMap((report): Report | [] => {
    const printed = printedAt(report.at);
    if (!printed) return report;
    const { given, root } = printed;
    if (!given || !root || !isErrorOrWarning(report)) return [];
    const trail = trailTo(root, report.at.start) ?? [];
    const object = `${root.get('kind')?.text} ${quote(root.at('metadata', 'name')?.text ?? '')}`;
    const where = `${object}${trail.length > 0 ? ` at ${trail.at(-1)!.path}` : ''}`;
    // Whether a chart makes an object at all may rest on what we assume the cluster to serve.
    const isUsersFault = !report.rule.startsWith('deploy/') && isCausedByValues(db, printed, trail);
    return {
      ...report,
      severity: isUsersFault ? report.severity : 'info',
      message: `${report.message} (${isUsersFault ? 'With these values, the' : 'The'} chart prints this in ${where}.)`,
      fixes: [],
    };
  });
  return { ...outcome, reports };
}

/** Values that were led back lie in another source, so offsets alone do not tell the way. */
function trailTo(above: Node, offset: number, source = above.source): Node[] | undefined {
  for (const node of above.children) {
    const below = trailTo(node, offset, source);
    if (below) return [node, ...below];
    if (node.source === source && (node.keyStart === offset || (node.start === offset && node.kind === 'scalar')))
      return [node];
  }
  return undefined;
}

function isCausedByValues(db: Database, { given, root }: Printed, trail: readonly Node[]): boolean {
  const node = trail.at(-1) ?? root!;
  if (given!.isPartial || mayDependOnUnknown(given!.values)) return false;
  const plain = renderingFor(db, given!, {});
  if (!plain || plain.error !== undefined || plain.obstacle !== undefined) return false;
  const steps = trail.map(({ name }) => name);
  const twinsIn = (top: Node) =>
    steps.reduce(
      (nodes, name) => nodes.flatMap((each) => (name === undefined ? each.items : (each.field(name) ?? []))),
      [top],
    );
  const outline = ({ text, fields }: Node) => `${withoutRandomText(text)} ${fields.map(({ name }) => name).join()}`;
  return !objectsOfRendering(plain)
    .filter(({ kind }) => kind === root!.get('kind')?.text)
    .some((twin) => twinsIn(twin.root).some((each) => outline(each) === outline(node)));
}
