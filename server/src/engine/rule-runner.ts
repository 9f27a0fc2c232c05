import type { Database } from '../project/database';
import { indexIsComplete } from '../project/files';
import { SEVERITIES, settingsFor, type Settings, type Severity } from '../project/settings';
import { ruleFailed } from '../rules/kubeproof/rule-failed';
import type { Details, Fix, RuleContext, RuleInfo } from '../rules/rule';
import { literalDialect } from '../text/dialects';
import { isPlaceable } from '../text/file-edits';
import { Source, type Span } from '../text/source';
import { Node } from '../text/tree';
import { messageOf } from '../text/wording';
import { NOTHING, type Outcome, type Report } from './finding';

/** What the settings make of a rule: a severity, `off`, or nothing. */
export function configuredLevel({ id }: { readonly id: string }, { rules }: Settings): Severity | 'off' | undefined {
  return rules && (rules[id] ?? rules[`${id.slice(0, id.indexOf('/'))}/*`]);
}

export function isEnabled(rule: RuleInfo, settings: Settings): boolean {
  const level = configuredLevel(rule, settings);
  return level === undefined ? rule.preset === undefined || rule.alsoOnWhen !== undefined || settings.presets?.includes(rule.preset) === true : level !== 'off';
}

/** The context of one subject. It runs rules on it and gathers what they report. */
export class RuleRunner implements RuleContext {
  readonly settings: Settings;
  protected scopeName: string | undefined = undefined;
  private rule: RuleInfo = ruleFailed;
  private readonly reports: Report[] = [];
  private readonly reasons: string[] = [];
  private passes: Map<unknown, unknown> | undefined = undefined;

  constructor(
    readonly db: Database,
    readonly file: string,
  ) {
    this.settings = settingsFor(db, file);
  }

  readonly report = (at: Node | Span, message: string, details: Details = {}): void => {
    const { rule } = this;
    const own = details.severity ?? rule.severity;
    const severity = details.uncertain && own === 'error' ? 'warning' : own;
    const level = configuredLevel(rule, this.settings);
    // A setting moves the rule's full findings; the ones that it holds back never rise with them.
    const isMoved = level !== undefined && level !== 'off' && (severity === rule.severity || SEVERITIES.indexOf(level) > SEVERITIES.indexOf(severity));
    const fixes = [details.fix].flat().filter((fix): fix is Fix => fix !== undefined && fix.edits.length > 0 && fix.edits.every(({ source }) => isPlaceable(source)));
    this.reports.push({
      rule: rule.id,
      severity: isMoved ? level : severity,
      message,
      at: at instanceof Node ? at.focus : at,
      related: details.related?.map((related) => (related.at instanceof Node ? { ...related, at: related.at.focus } : related)) ?? [],
      fixes: fixes.map((fix) => (details.uncertain || fix.edits.some((edit) => edit.reachesAliases) ? { ...fix, isSafe: false } : fix)),
      scope: details.scope ?? this.scopeName,
      dependsOnScope: rule.needsIndex === true,
    });
  };

  readonly notChecked = (reason: string): void => {
    this.reasons.push(reason);
  };

  once<Result>(pass: (context: this) => Result): Result {
    this.passes ??= new Map();
    if (!this.passes.has(pass)) this.passes.set(pass, pass(this));
    return this.passes.get(pass) as Result;
  }

  /** A rule that throws costs only itself, and is reported at `subject`. */
  run(rules: readonly (RuleInfo & { check(context: never): void })[], subject: () => Span): Outcome {
    const isIndexed = this.db.read(indexIsComplete);
    for (const rule of rules) {
      if ((rule.needsIndex && !isIndexed) || !isEnabled(rule, this.settings)) continue;
      this.rule = rule;
      try {
        rule.check(this as never);
      } catch (error) {
        this.rule = ruleFailed;
        this.report(subject(), `The rule ${rule.id} failed here and was skipped: ${messageOf(error)}`);
      }
    }
    return this.reports.length + this.reasons.length === 0 ? NOTHING : { reports: this.reports, notChecked: this.reasons };
  }
}

/** Reports in the name of one of the engine's own rules. */
export function runAs(rule: RuleInfo, db: Database, file: string, check: (report: RuleContext['report']) => void): Outcome {
  return new RuleRunner(db, file).run([{ ...rule, check: ({ report }: RuleContext) => check(report) }], () => topOf(file));
}

export function topOf(file: string): Span {
  return new Source(file, '', literalDialect).span(0, 0);
}
