// Regular expressions as Go reads and runs them: in linear time, without look-around or back references.
import { re2Library } from '../libraries';
import { messageOf } from './wording';

type Pattern = ReturnType<ReturnType<typeof re2Library>['RE2JS']['compile']>;

const MOST_KEPT = 2000;
const compiled = new Map<string, Pattern | string>();

/** The compiled pattern, or Go's reason for refusing it. */
export function goPattern(source: string): Pattern | string {
  let pattern = compiled.get(source);
  if (pattern === undefined) {
    if (compiled.size >= MOST_KEPT) compiled.clear();
    compiled.set(source, (pattern = compile(source)));
  }
  return pattern;
}

function compile(source: string): Pattern | string {
  try {
    return re2Library().RE2JS.compile(source);
  } catch (error) {
    return messageOf(error).slice(0, 160);
  }
}
