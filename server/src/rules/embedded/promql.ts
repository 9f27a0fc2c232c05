import { byGroupAndKind, referringKinds } from '../../kubernetes/references/rows';
import { promqlLibrary } from '../../libraries';
import type { Resource } from '../../kubernetes/resource';
import { PLACEHOLDER } from '../../text/placeholders';
import { quote } from '../../text/wording';
import { sourceInside } from '../../text/yaml/embedded';
import { closest } from '../../util/similar';
import { goPattern } from '../../values/re2';
import { resourceRule, type ResourceContext } from '../rule';

type SyntaxNode = ReturnType<ReturnType<typeof promqlLibrary>['parser']['parse']>['topNode'];

interface Fault {
  readonly from: number;
  readonly to: number;
  readonly reason: string;
  /** VictoriaMetrics, which also reads these objects, allows it. */
  readonly isMetricsQl?: boolean;
}

export const ALERTING_RULES = {
  from: 'monitoring.{coreos.com,rhobs}/PrometheusRule monitoring.openshift.io/AlertingRule monitoring.googleapis.com/{,Cluster,Global}Rules',
  at: 'spec.groups[].rules[]',
};
const rulesOf = byGroupAndKind([ALERTING_RULES]);

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|#.*/g;
/** Loki's ruler can be fed from the same objects. */
const LOGQL = /\}\s*(\||![=~]\s*"")/;
const METRICSQL_WORD = /\b(default|if|ifnot|keep_metric_names|limit|with)\b|\d(i|[KMGT]i?B?)\b/i;
const TAKES_RANGE = /^(i?rate|increase|i?delta|deriv|changes|resets|predict_linear|\w+_over_time)$/;

export const promql = resourceRule({
  id: 'embedded/promql',
  severity: 'warning',
  summary: "An alerting or recording rule's expression is not PromQL.",
  why: `The Prometheus operator refuses the object or leaves it out, so none of its alerts fire. Expressions are parsed with Prometheus' own grammar.
LogQL is left alone, and so are the additions of MetricsQL where VictoriaMetrics is in view.`,
  prevents: ['could not parse expression', 'expected type range vector', 'unknown escape sequence'],
  kinds: referringKinds([ALERTING_RULES]),
  acceptsFragments: true,
  example: {
    files: {
      'rules.yaml': `
        apiVersion: monitoring.coreos.com/v1
        kind: PrometheusRule
        metadata:
          name: shop
        spec:
          groups:
            - name: shop
              rules:
                - alert: ManyErrors
                  expr: rate(«http_errors_total») > 5`,
    },
  },
  check(context) {
    const { resource, report, notChecked } = context;
    for (const node of rulesOf(resource).flatMap(({ at }) => resource.root.select(`${at}.expr`))) {
      const code = node.text.replace(STRING_OR_COMMENT, '""');
      if (code.trim() === '' || LOGQL.test(code) || resource.isEncrypted) continue;
      const fault = faultIn(node.text);
      if (!fault) continue;
      if (PLACEHOLDER.test(code)) notChecked('PromQL with variables');
      else if (!((fault.isMetricsQl || METRICSQL_WORD.test(code)) && hasVictoriaMetrics(context)))
        report(sourceInside(node).span(fault.from, fault.to), `This is not valid PromQL: ${fault.reason}.`);
    }
  },
});

function faultIn(text: string): Fault | undefined {
  const cursor = promqlLibrary().parser.parse(text).cursor();
  let lesser: Fault | undefined;
  do {
    const { type, from, to, node } = cursor;
    if (type.isError) return syntaxFault(text, from);
    if (type.name === 'StringLiteral')
      lesser ??= stringFault(text.slice(from, to), from, /~/.test(text.slice(node.prevSibling?.from ?? from, from)));
    if (type.name === 'FunctionIdentifier') lesser ??= rangeFault(text.slice(from, to), node.nextSibling);
  } while (cursor.next());
  return lesser;
}

function rangeFault(name: string, args: SyntaxNode | null): Fault | undefined {
  if (!args || !TAKES_RANGE.test(name) || args.getChild('MatrixSelector') || args.getChild('SubqueryExpr'))
    return undefined;
  const argument = name.startsWith('predict') ? args.firstChild : args.lastChild;
  if (!argument || !/^(VectorSelector|AggregateExpr|FunctionCall|BinaryExpr)$/.test(argument.name)) return undefined;
  const reason = `${name}() needs a range such as [5m] ("expected type range vector")`;
  return { from: argument.from, to: argument.to, reason, isMetricsQl: true };
}

function syntaxFault(text: string, offset: number): Fault | undefined {
  const [rest = '', token = ''] = /^\s*([\w:]+|[=!~<>]+|\S)/.exec(text.slice(offset)) ?? [];
  const before = text.slice(0, offset).trimEnd();
  if (token === '')
    return { from: before.length - 1, to: before.length, reason: 'it ends too soon, or a bracket is not closed' };
  const called = token === '(' ? /[A-Za-z_]\w*$/.exec(before.slice(-100))?.[0] : undefined;
  if (called === undefined || !/(^|[\s(,*/+<>=-])$/.test(before.slice(0, -called.length))) {
    const to = offset + rest.length;
    return { from: to - token.length, to, reason: `${quote(token)} is not expected here` };
  }
  // Other releases have other functions, so only a slip is reported.
  const meant = closest(called, functionNames());
  const reason = `there is no function ${quote(called)}, but there is "${meant}"`;
  return meant ? { from: before.length - called.length, to: before.length, reason, isMetricsQl: true } : undefined;
}

function functionNames(): string[] {
  const { parser } = promqlLibrary();
  return parser.nodeSet.types
    .map(({ name }) => name.replace(/\B[A-Z]/g, '_$&').toLowerCase())
    .filter((name) => /^(FunctionCall|AggregateExpr)$/.test(parser.parse(`${name}(x)`).topNode.firstChild?.name ?? ''));
}

/** Strings are Go's, so the backslash of a regular expression is written twice. */
function stringFault(literal: string, from: number, isPattern: boolean): Fault | undefined {
  const isRaw = literal.startsWith('`');
  const escape = !isRaw && [...literal.matchAll(/\\./g)].find(([pair]) => !/[abfnrtv\\'"xuU0-7]/.test(pair[1]!));
  if (escape) {
    const reason = `write ${escape[0]} as \\${escape[0]} ("unknown escape sequence")`;
    return { from: from + escape.index, to: from + escape.index + 2, reason, isMetricsQl: true };
  }
  const pattern = literal.slice(1, -1);
  if (!isPattern || !/[([*+?]/.test(pattern.replace(/\.[*+]/g, '')) || PLACEHOLDER.test(pattern)) return undefined;
  const compiled = goPattern(isRaw ? pattern : pattern.replace(/\\([\\'"])/g, '$1'));
  return typeof compiled === 'string' ? { from, to: from + literal.length, reason: compiled } : undefined;
}

function hasVictoriaMetrics({ scope }: ResourceContext): boolean {
  const installsIt = ({ root }: Resource) => /victoria-?metrics/i.test(root.source.text);
  return ['VMAlert', 'VMRule', 'HelmRelease', 'Application'].some(
    (kind) => scope.ofKind(kind, installsIt).resources.length > 0,
  );
}
