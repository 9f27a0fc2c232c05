// Sorts the answers to a dry run into faults of the object and reasons that it went unjudged.
import type { Verdict } from '../../../kubernetes/cluster/snapshot';
import { jsonOf, type Answer } from '../connection/api-client';

type Refusal = Verdict['refusals'][number];

interface Status {
  readonly message?: string;
  readonly details?: { readonly kind?: string; readonly causes?: readonly { field?: string; message?: string }[] };
}

const LONGEST_MESSAGE = 600;
const LACKS_RIGHTS = / cannot (patch|create) resource |attempting to grant RBAC/;
const LACKS_AN_OBJECT = /error looking up service account|no PriorityClass with name|RuntimeClass ".*" not found/;
const WARNING_HEADER = /299 \S+ "((?:[^"\\]|\\.)*)"/g;
/** Such as `.spec.replica: field not declared in schema`. */
const MISFIT = /(?:^|\s)(\.\S.*?): (.+)/gm;
const UNDECODED = /(?:patch: Invalid value: "(?:[^"\\]|\\.)*"|cannot be handled as a \w+): ([^]+)/;

export function verdictOf(answer: Answer, kindName: string): Verdict {
  const { status } = answer;
  const warnings = warningsOf(answer);
  if (status < 300) return { refusals: [], warnings };
  const { message = `the server answered with status ${status}`, details } = (jsonOf(answer) ?? {}) as Status;
  if (status === 404 && details?.kind === 'namespaces')
    return unjudged('objects in a namespace that does not exist yet');
  if (status === 403 && LACKS_RIGHTS.test(message)) return unjudged(`${kindName}: forbidden to this user`);
  if (status === 404 || (status === 403 && LACKS_AN_OBJECT.test(message)))
    return unjudged(`${kindName} that need an object which does not exist yet`);

  // A body that does not fit the schema is answered with status 500.
  const misfits = message.includes('failed to create typed patch object') ? [...message.matchAll(MISFIT)] : [];
  if (misfits.length > 0) return { refusals: misfits.map(([, field, fault]) => refusal(field, fault!)), warnings };
  // These answers repeat the whole patch, which may be a Secret's.
  const undecoded = UNDECODED.exec(message)?.[1];
  if (undecoded) {
    const strays = [...undecoded.matchAll(/(unknown|duplicate) field "([^"]+)"/g)];
    const mistyped = /Go struct field \w*\.(\S+)/.exec(undecoded)?.[1];
    const refusals = strays.map(([, fault, field]) => refusal(field, `${fault} field`));
    return { refusals: strays.length > 0 ? refusals : [refusal(mistyped, undecoded)], warnings };
  }
  const blamesObject = status >= 400 && status < 500 && status !== 429 && !message.includes('does not support dry run');
  if (!blamesObject) return unjudged(`${kindName}: ${oneLine(message)}`);
  const causes = (details?.causes ?? []).flatMap((cause) =>
    cause.field && cause.message ? refusal(cause.field, cause.message) : [],
  );
  return { refusals: causes.length > 0 ? causes : [refusal(undefined, message)], warnings };
}

export function unjudged(reason: string): Verdict {
  return { refusals: [], warnings: [], notChecked: reason };
}

function warningsOf({ headers }: Answer): string[] {
  return [...String(headers.warning ?? '').matchAll(WARNING_HEADER)].map(([, text = '']) =>
    oneLine(text.replace(/\\(.)/g, '$1')),
  );
}

function refusal(field: string | undefined, fault: string): Refusal {
  // The server repeats a whole value in its error, which for a pod template is pages that may hold passwords.
  const brief = fault
    .replace(/^(Invalid value): (?:[&\w.]*\{|\[)[^]*[}\]]: /, '$1: ')
    .replace(/&value\.\w+\{Value:[^]*\}/, 'another type');
  return { field, message: oneLine(field && field !== '<nil>' ? `${field.replace(/^\./, '')}: ${brief}` : brief) };
}

function oneLine(text: string): string {
  const line = text.trim().replace(/\s*\n\s*/g, ' ');
  return line.length > LONGEST_MESSAGE ? `${line.slice(0, LONGEST_MESSAGE - 1)}…` : line;
}
