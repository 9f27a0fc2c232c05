import { append } from '../util/grouping';
import { compareText } from '../util/sorted';
import { NOTHING, type Outcome, type Report } from './finding';

/** The latest outcome of each checked file, found by the files that its reports lie in or mention. */
export class ReportStore {
  private readonly outcomes = new Map<string, Outcome>();
  /** By the file that they lie in, then by the file whose check gave them. */
  private readonly reports = new Map<string, Map<string, Report[]>>();

  /** Returns the files whose reports changed. */
  replace(checked: string, outcome: Outcome): string[] {
    const old = this.outcomes.get(checked) ?? NOTHING;
    if (old === outcome) return [];
    if (outcome === NOTHING) this.outcomes.delete(checked);
    else this.outcomes.set(checked, outcome);
    const touched = new Set([...old.reports, ...outcome.reports].map(({ at }) => at.source.file));
    for (const file of touched) this.reports.get(file)?.delete(checked);
    for (const report of outcome.reports) {
      const { file } = report.at.source;
      const byChecked = this.reports.get(file) ?? new Map<string, Report[]>();
      this.reports.set(file, byChecked);
      append(byChecked, checked, report);
    }
    for (const file of touched) if (this.reports.get(file)?.size === 0) this.reports.delete(file);
    return [...touched];
  }

  reportsIn(file: string): Report[] {
    return [...(this.reports.get(file) ?? [])].sort(([a], [b]) => compareText(a, b)).flatMap(([, reports]) => reports);
  }

  filesWithReports(): string[] {
    return [...this.reports.keys()].sort();
  }

  /** The files whose checks gave reports in a file. */
  checkersOf(file: string): string[] {
    return [...(this.reports.get(file)?.keys() ?? [])];
  }

  /** Those, and the files that deploy the objects whose changes are reported there. */
  ownersOf(file: string): string[] {
    return [...this.checkersOf(file), ...this.reportsIn(file).flatMap(({ onBehalfOf }) => onBehalfOf ?? [])];
  }

  /** The files with reports whose related places lie in a file. */
  filesMentioning(file: string): string[] {
    const mentions = ({ related }: Report) => related.some(({ at }) => at.source.file === file);
    return [...this.reports]
      .filter(([, byChecked]) => [...byChecked.values()].some((reports) => reports.some(mentions)))
      .map(([other]) => other);
  }

  outcomeOf(checked: string): Outcome {
    return this.outcomes.get(checked) ?? NOTHING;
  }

  /** Each reason, with the files that it was given for. */
  notChecked(): Map<string, string[]> {
    const files = new Map<string, string[]>();
    for (const [file, { notChecked }] of this.outcomes)
      for (const reason of new Set(notChecked)) append(files, reason, file);
    return new Map([...files].sort(([a], [b]) => compareText(a, b)).map(([reason, paths]) => [reason, paths.sort()]));
  }
}
