import type { Database } from '../project/database';
import { indexIsComplete } from '../project/files';
import { SEVERITIES, settingsFor, type Settings } from '../project/settings';
import { ruleFailed } from '../rules/kubeproof/rule-failed';
import type { Details, Fix, RuleContext, RuleInfo } from '../rules/rule';
import { literalDialect } from '../text/dialects';
import { isPlaceable } from '../text/edit/file-edits';
import { redactText } from '../text/redactor';
import { Source, type Span } from '../text/source';
import { Node } from '../text/tree';
import { messageOf } from '../text/wording';
import { NOTHING, type Outcome, type Report } from './finding';
import { configuredLevel, selectionOf, type Selection, type Step } from './rule-set';

/** The context of one subject. It runs rules on it and gathers what they report. */
export class RuleRunner implements RuleContext {
  readonly settings: Settings;
  protected scopeName: string | undefined = undefined;
  /** If set, it gathers the steps that reported something, or that looked beyond their subject. */
  protected stepsToRepeat: Step[] | undefined = undefined;
  private rule: RuleInfo = ruleFailed;
  private readonly reports: Report[] = [];
  private readonly reasons: string[] = [];
  private readonly passes: { pass: unknown; result: unknown; hasReadIndex: boolean }[] = [];

  constructor(
    readonly db: Database,
    readonly file: string,
  ) {
    this.settings = settingsFor(db, file);
  }

  readonly report = (at: Node | Span, message: string, details: Details = {}): void => {
    if (this.isPremature) return;
    const { rule } = this;
    const own = details.severity ?? rule.severity;
    const severity = details.uncertain && own === 'error' ? 'warning' : own;
    const level = configuredLevel(rule, this.settings);
    // A setting moves the rule's full findings; the ones that it holds back never rise with them.
    const isMoved =
      level !== undefined &&
      level !== 'off' &&
      (severity === rule.severity || SEVERITIES.indexOf(level) > SEVERITIES.indexOf(severity));
    const fixes = [details.fix]
      .flat()
      .filter(
        (fix): fix is Fix =>
          fix !== undefined && fix.edits.length > 0 && fix.edits.every(({ source }) => isPlaceable(source)),
      );
    this.reports.push({
      rule: rule.id,
      severity: isMoved ? level : severity,
      message,
      at: at instanceof Node ? at.focus : at,
      related:
        details.related?.map((related) =>
          related.at instanceof Node ? { ...related, at: related.at.focus } : related,
        ) ?? [],
      fixes: fixes.map((fix) => (details.uncertain ? { ...fix, isSafe: false } : fix)),
      scope: details.scope ?? this.scopeName,
      dependsOnScope: this.db.hasReadIndex,
    });
  };

  readonly notChecked = (reason: string): void => {
    if (!this.isPremature) this.reasons.push(redactText(reason));
  };

  /** What a rule concludes from other files, or from their absence, waits until all are read. */
  private get isPremature(): boolean {
    return this.db.hasReadIndex && !this.db.read(indexIsComplete);
  }

  private get count(): number {
    return this.reports.length + this.reasons.length;
  }

  once<Result>(pass: (context: this) => Result): Result {
    const { passes, db } = this;
    const earlier = passes.find((each) => each.pass === pass);
    if (earlier) {
      db.hasReadIndex ||= earlier.hasReadIndex;
      return earlier.result as Result;
    }
    const { hasReadIndex } = db;
    db.hasReadIndex = false;
    const result = pass(this);
    passes.push({ pass, result, hasReadIndex: db.hasReadIndex });
    db.hasReadIndex ||= hasReadIndex;
    return result;
  }

  protected stepsOf(selection: Selection): readonly Step[] {
    return selection(this.settings);
  }

  /** A rule that throws costs only itself, and is reported at `subject`. */
  run(selection: Selection, subject: () => Span): Outcome {
    const steps = this.stepsOf(selection);
    // Rules with a common precondition follow each other, so one failure skips them all.
    let unmet: unknown = null;
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i]!;
      const { rule, check, when } = step;
      if (when === unmet) {
        if (this.db.hasReadIndex) this.stepsToRepeat?.push(step);
        continue;
      }
      const countBefore = this.count;
      this.rule = rule;
      this.db.hasReadIndex = false;
      try {
        if (!when || when(this as never)) check(this as never);
        else unmet = when;
      } catch (error) {
        this.rule = ruleFailed;
        this.notChecked(`${rule.id}, which failed`);
        this.report(subject(), `The rule ${rule.id} failed here and was skipped: ${messageOf(error)}`);
      }
      if (this.db.hasReadIndex || this.count > countBefore) this.stepsToRepeat?.push(step);
    }
    return this.count === 0 ? NOTHING : { reports: this.reports, notChecked: this.reasons };
  }
}

/** Reports in the name of one of the engine's own rules. */
export function runAs(
  rule: RuleInfo,
  db: Database,
  file: string,
  check: (report: RuleContext['report']) => void,
): Outcome {
  return new RuleRunner(db, file).run(
    selectionOf([{ ...rule, check: ({ report }: RuleContext) => check(report) }]),
    () => topOf(file),
  );
}

/** One report of an engine's rule about a file as a whole. */
export function reportOnFile(rule: RuleInfo, db: Database, file: string, message: string): Outcome {
  return runAs(rule, db, file, (report) => report(topOf(file), message));
}

export function topOf(file: string): Span {
  return new Source(file, '', literalDialect).span(0, 0);
}
