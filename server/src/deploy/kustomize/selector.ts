// Which objects a patch's or a replacement's selector picks.
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { goPattern } from '../../values/re2';
import { textAt } from '../trees';
import type { ProblemDetails } from './builder';
import { effectiveNamespace, identitiesOf, nameNodeOf, type BuiltObject, type Identity } from './object';

const PARTS = ['group', 'version', 'kind', 'name', 'namespace'] as const;
const REQUIREMENT = /^(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^()]*)\))?$/;

export type Picker = (object: BuiltObject) => boolean;

/** Undefined if the selector holds a placeholder or a pattern that cannot be read. */
export function pickerOf(selector: Node): Picker | undefined {
  if (selector.kind !== 'map' || selector.holdsUnknown) return undefined;
  const [group, version, kind, name, namespace] = PARTS.map((part) => patternOf(textAt(selector, part)));
  const labels = requirementsOf(textAt(selector, 'labelSelector'));
  const annotations = requirementsOf(textAt(selector, 'annotationSelector'));
  if (!group || !version || !kind || !name || !namespace || !labels || !annotations) return undefined;
  const hasNamespace = textAt(selector, 'namespace') !== '';
  return ({ id, root, earlier: [first = id] }) =>
    kind(id.kind) &&
    group(id.group) &&
    version(id.version) &&
    (name(id.name) || name(first.name)) &&
    (!hasNamespace || namespace(effectiveNamespace(id)) || namespace(effectiveNamespace(first))) &&
    labels(root.at('metadata', 'labels')) &&
    annotations(root.at('metadata', 'annotations'));
}

/** Unlike a patch's target, the selectors of replacements and variables know every name that an object has had. */
export function anyIdentityPicker(selector: Node): Picker | undefined {
  const picks = pickerOf(selector);
  return picks && ((object) => identitiesOf(object).some((id) => picks({ ...object, id, earlier: [] })));
}

/** What an unreadable selector may pick. */
export function approximatePickerOf(selector: Node | undefined): Picker {
  const kind = selector?.get('kind')?.string ?? '';
  return ({ id }) => !/^\w+$/.test(kind) || id.kind === kind;
}

/** A Go regular expression that must match the whole text. The empty one matches any. */
export function patternOf(pattern: string): ((text: string) => boolean) | undefined {
  if (pattern === '') return () => true;
  if (/^[\w.:/-]+$/.test(pattern))
    return (text) =>
      text.length === pattern.length && pattern.split('').every((letter, i) => letter === '.' || letter === text[i]);
  const compiled = goPattern(pattern);
  return typeof compiled === 'string' ? undefined : (text) => compiled.matches(text);
}

function requirementsOf(selector: string): ((pairs: Node | undefined) => boolean) | undefined {
  const requirements = (selector.match(/(?:[^,(]|\([^()]*\)?)+/g) ?? []).map((text) =>
    REQUIREMENT.exec(text.trim().replace(/\s+/g, ' ')),
  );
  if (requirements.includes(null)) return undefined;
  return (pairs) =>
    requirements.every((requirement) => {
      const [, not, key = '', comparison, value = '', membership, members = ''] = requirement!;
      const found = pairs?.field(key)?.text;
      if (comparison) return (found === value) === (comparison !== '!=');
      if (membership) return members.split(',').some((member) => member.trim() === found) === (membership === 'in');
      return (found === undefined) === (not === '!');
    });
}

export interface Miss extends ProblemDetails {
  readonly at: Node;
  readonly message: string;
}

/** Explains a selector that picked nothing, at the part that is probably at fault. */
export function explainMiss(selector: Node, objects: readonly BuiltObject[]): Miss {
  const given = PARTS.filter((part) => textAt(selector, part) !== '');
  const wanted = listed(
    selector.fields.filter(({ text }) => text !== '').map((field) => `${field.name} ${show(field)}`),
  );
  const message = wanted ? `No object has ${wanted}.` : 'There is no object.';
  const patterns = given.map((part) => ({ part, matches: patternOf(textAt(selector, part)) }));
  for (const part of given.toReversed()) {
    const others = patterns.filter((pattern) => pattern.part !== part);
    const agreesOtherwise = (id: Identity) => others.every((pattern) => pattern.matches?.(id[pattern.part]));
    const candidates = objects.flatMap((object) =>
      identitiesOf(object)
        .filter(agreesOtherwise)
        .map((id) => ({ object, text: id[part] })),
    );
    const at = selector.get(part)!;
    const texts = [...new Set(candidates.map(({ text }) => text))];
    if (texts.includes(at.text)) break;
    const isOnlyChoice = part !== 'name' && part !== 'kind' && given.includes('name') && texts.length === 1;
    const meant = isOnlyChoice ? texts[0] : closest(at.text, texts);
    const object = candidates.find(({ text }) => text === meant)?.object;
    if (!object) continue;
    const advice = meant ? `Did you mean "${meant}"?` : `The nearest one has no ${part}.`;
    const related = [{ at: nameNodeOf(object), message: 'The nearest object' }];
    return { at, meant: meant || undefined, message: `${message} ${advice}`, related };
  }
  return { at: selector.get('name') ?? selector.get('kind') ?? selector, message };
}
