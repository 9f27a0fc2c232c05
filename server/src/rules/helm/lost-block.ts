import { isChartFile } from '../../deploy/helm/chart/folders';
import { renderedDocuments } from '../../deploy/helm/chart/rendered';
import { folderOf } from '../../project/paths';
import { sameData } from '../../project/query';
import { quote } from '../../text/wording';
import { fileRule } from '../rule';

export const lostBlock = fileRule({
  id: 'helm/lost-block',
  severity: 'warning',
  summary: 'A template prints one key twice, and the mapping or list under the first is lost.',
  why: `Helm keeps the later \`annotations\` or \`env\` and drops the earlier without a word; a post-renderer such as Flux's refuses the chart.
A single value that is printed twice is not reported, since charts let users override labels that way.`,
  prevents: ['mapping key "…" already defined'],
  example: { files: {} },
  fileKinds: ['data'],
  check({ db, file, report }) {
    if (!isChartFile(file)) return;
    const traced = db.get(renderedDocuments, folderOf(file)).filter(({ template }) => template !== undefined);
    for (const { earlier, later } of traced.flatMap(({ document }) => document.repeatedKeys)) {
      if (earlier.children.length === 0 || sameData(earlier, later)) continue;
      const message = `${quote(later.name)} is printed twice in this mapping, so what stands under the first is lost.`;
      report(later.key, message, { related: [{ at: earlier.key, message: 'The first one' }] });
    }
  },
});
