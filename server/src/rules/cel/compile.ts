import { CompileError, typeOf, type Variables } from '../../kubernetes/cel/checker';
import { parseCel } from '../../kubernetes/cel/syntax';
import { formatType, UNSURE, type CelType } from '../../kubernetes/cel/types';
import { replaceSpan } from '../../text/edit/edits';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { listed } from '../../text/wording';
import { unsafeFix, type ResourceContext } from '../rule';

/** Compiles the expression in a field, reports its first fault, and gives its type. Without `results`, any type will do. */
export function compile(
  context: ResourceContext,
  field: Node | undefined,
  variables: Variables,
  results?: readonly string[],
): CelType {
  if (!field?.string?.trim()) return UNSURE;
  const { release, report, notChecked } = context;
  const parsed = parseCel(field.text);
  if ('problem' in parsed) {
    if (parsed.isOurLimit) notChecked(`a CEL expression, as ${parsed.problem}`);
    else report(field, `CEL compilation failed: Syntax error: ${parsed.problem}.`);
    return UNSURE;
  }
  try {
    const type = typeOf(parsed.tree, variables, release.version);
    if (!results || type.name === UNSURE.name || results.includes(type.name)) return type;
    const fact = `This CEL expression must evaluate to ${listed(results, 'or')}, but its type is ${formatType(type)}.`;
    report(field, type.name === 'dyn' ? `${fact} Put ${results[0]}() around it.` : fact);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    reportError(error, field, context);
  }
  return UNSURE;
}

function reportError({ message, details }: CompileError, field: Node, { release, report }: ResourceContext): void {
  const { word, meant, dependsOnRelease } = details;
  const at = word === undefined ? undefined : placeOfWord(field, word);
  const uncertain = release.isAssumed && dependsOnRelease;
  const doubt = uncertain ? ' Releases differ in their functions; set kubernetesVersion to be sure.' : '';
  const advice = meant ? ` Did you mean '${meant}'?` : doubt;
  const fix = at && meant ? unsafeFix(`Change to ${meant}`, replaceSpan(at, meant)) : undefined;
  report(at ?? field, `CEL compilation failed: ${message}.${advice}`, { fix, uncertain });
}

/** Only where the word is written once, so that there is no doubt which one is meant. */
function placeOfWord({ source, start, end, traits }: Node, word: string): Span | undefined {
  if (traits?.derived || traits?.aliasOf) return undefined;
  const [match, another] = [...source.text.slice(start, end).matchAll(/\w+/g)].filter(([text]) => text === word);
  return match && !another ? source.span(start + match.index, start + match.index + word.length) : undefined;
}
