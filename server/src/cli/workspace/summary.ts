// A run that names a part of a repository starts from the summary that an earlier one left.
import { reuseSummary } from '../../engine/summary/reuse';
import { summarise } from '../../engine/summary/summarise';
import { SummaryCache } from '../../host/cache/summaries';
import { withProgress } from '../output/progress';
import type { Targets } from './targets';

/** With fewer files that are not named, checking them takes no longer than comparing them. */
const MIN_OTHER_FILES = 100;

/** `recording` opens the same targets again, in a workspace that records what each check reads. */
export function withSummary(targets: Targets, recording: () => Targets): Targets {
  const { workspace, includes, streams } = targets;
  const others = [...workspace.files].filter((file) => !includes(file));
  if (others.length < Math.max(MIN_OTHER_FILES, workspace.files.size / 2) || streams.length > 0) return targets;
  const summary = new SummaryCache(workspace.db).load();
  if (summary && !reuseSummary(workspace, summary, includes).isOutdated) return targets;
  const whole = recording();
  new SummaryCache(whole.workspace.db).save(() => {
    withProgress(whole.workspace.files.size, (onProgress) => whole.workspace.checkAll(onProgress));
    return summarise(whole.workspace);
  });
  return whole;
}
