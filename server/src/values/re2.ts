// Regular expressions as Go reads and runs them: in linear time, without look-around or back references.
import { re2Library } from '../libraries';
import { remember } from '../util/memo';
import { messageOf } from '../text/wording';

type Pattern = ReturnType<ReturnType<typeof re2Library>['RE2JS']['compile']>;

/** The compiled pattern, or Go's reason for refusing it. */
export const goPattern = remember((source): Pattern | string => {
  try {
    return re2Library().RE2JS.compile(source);
  } catch (error) {
    return messageOf(error).slice(0, 160);
  }
});
