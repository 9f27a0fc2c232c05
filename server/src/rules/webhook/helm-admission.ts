// Finds the objects of a chart that its own webhook must admit during an upgrade.
import { templateSources } from '../../deploy/helm/chart/template-actions';
import { isBuiltInGroup } from '../../kubernetes/api/built-in-groups';
import type { Database } from '../../project/database';
import type { Source, Span } from '../../text/source';

interface Admitted {
  readonly kind: string;
  readonly at: Span;
}

const WEBHOOK_START = /^ {0,4}- +(?=name:|admissionReviewVersions:|clientConfig:)/m;
const HOOK = /helm\.sh\/hook["']?: *(.*)/;

/**
 * Helm applies built-in kinds before the webhook's configuration and custom ones after it, and waits for no pod in
 * between. `holders` are the templates that get the new CA.
 */
export function admittedTooEarly(db: Database, chart: string, holders: readonly Source[]): Admitted | undefined {
  const webhooks = holders
    .flatMap(({ text }) => text.split(/^---/m))
    .filter((text) => /^kind: *["']?\w+WebhookConfiguration/m.test(text))
    .flatMap((text) => text.split(WEBHOOK_START))
    .filter(
      (text) => !/failurePolicy: *["']?Ignore/.test(text) && /\bUPDATE\b|\*/.test(valuesOf(text, 'operations').join()),
    );
  for (const source of webhooks.length > 0 ? templateSources(db, chart) : []) {
    let start = 0;
    for (const document of source.text.split(/^(?=---)/m)) {
      const group = /^apiVersion: *["']?([\w.-]+)\//m.exec(document)?.[1];
      const kind = /(?<=^kind: *["']?)\w+/m.exec(document);
      const isApplied = HOOK.exec(document)?.[1]?.includes('post-upgrade') ?? true;
      if (group && kind && !isBuiltInGroup(group) && isApplied && webhooks.some((text) => admits(text, group, kind[0])))
        return { kind: kind[0], at: source.span(start + kind.index, start + kind.index + kind[0].length) };
      start += document.length;
    }
  }
  return undefined;
}

function admits(webhook: string, group: string, kind: string): boolean {
  const singular = kind.toLowerCase();
  const plurals = [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')];
  return (
    valuesOf(webhook, 'apiGroups').some((each) => each === '*' || each === group) &&
    valuesOf(webhook, 'resources').some((each) => each === '*' || each === '*/*' || plurals.includes(each))
  );
}

/** The items of every list under a key, in flow or block style. A template is no YAML until it is rendered. */
function valuesOf(text: string, key: string): string[] {
  const lists = text.matchAll(new RegExp(`\\b${key}: *(\\[[^\\]]*\\]|(?:\\s+- +[^\\s:]+(?=\\s|$))+)`, 'g'));
  return [...lists].flatMap(([, list = '']) => list.match(/[\w*][\w*./-]*/g) ?? []);
}
