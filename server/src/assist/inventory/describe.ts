// What the catalog says about a variable, as Markdown.
import { knownReleases, releasesWith, spanOf } from '../../ansible/kubespray/catalog/catalog';
import { isPublic, SHAPE_NAMES, type Release, type Variable } from '../../ansible/kubespray/catalog/release';
import { adviceFor, successorOf } from '../../ansible/kubespray/successors';
import { escapeMarkdown, listed } from '../../text/wording';

export function shapeOf({ shapes }: Variable): string | undefined {
  const names = shapes?.map((shape) => SHAPE_NAMES[shape]);
  return names && listed(names, 'or');
}

/** Paragraphs; none for a name that no release knows. */
export function describeVariable(name: string, release: Release): string[] {
  const variable = release.variables.get(name);
  const history = historyOf(name);
  if (isPublic(variable)) return [factsOf(variable, release), ...(history ? [escapeMarkdown(history)] : [])];
  if (variable?.origin === 'fixed')
    return [escapeMarkdown(`${release.label} sets this itself, whatever the inventory says.`)];
  if (history === undefined || (variable?.origin === 'internal' && !variable.isRefused)) return [];
  const successor = successorOf(name);
  return [escapeMarkdown(`${release.label} does not read this. ${history}${successor ? adviceFor(successor) : ''}`)];
}

function historyOf(name: string): string | undefined {
  const readers = releasesWith(name);
  if (readers.length === 0) return undefined;
  return readers.length === knownReleases().length ? 'In every known release.' : `In Kubespray ${spanOf(readers)}.`;
}

function factsOf({ origin, default: fallback, values, checksums }: Variable, { label }: Release): string {
  const withoutPlainDefault = origin === 'optional' ? 'none' : 'depends on the role or on other variables';
  const facts = [
    `Default: ${fallback === undefined ? withoutPlainDefault : JSON.stringify(fallback)}`,
    ...(values ? [`Values: ${values.map((value) => JSON.stringify(value)).join(', ')}`] : []),
    ...(checksums ? [`Checksums: ${checksums.versions.at(-1)} to ${checksums.versions[0]}`] : []),
  ];
  return markdownList(label, facts);
}

export const markdownList = (title: string, items: readonly string[]): string =>
  [`${escapeMarkdown(title)}:`, ...items.map((item) => `- ${escapeMarkdown(item)}`)].join('\n');
