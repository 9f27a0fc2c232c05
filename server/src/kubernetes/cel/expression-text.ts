import type { Node } from '../../text/tree';

/** Escaped field names such as `__namespace__`, and doubled brackets, look like other tools' placeholders but are plain CEL. */
const PLAIN_CEL = /__[a-z]+__|\((?=\()/g;

/** The CEL in a field; undefined if it is no string, or a part of it is filled in later. */
export function expressionText(node: Node | undefined): string | undefined {
  if (!node?.isUnknown) return node?.string;
  const { dialect } = node.source;
  const onlyLooksUnknown = dialect.isPlaceholder(node.text) && !dialect.isPlaceholder(node.text.replace(PLAIN_CEL, ' '));
  return onlyLooksUnknown && !node.traits?.unknown ? node.text : undefined;
}
