// Tests the rules of one family by their names, on single files that are written in a line or two.
import { allRules } from '../../server/src/rules';
import { testRule } from './rule-tester';
import { dedent } from './workspace';

/**
 * Gives a `testRule` that takes a rule's name. Beside `files`, a case may have `text`, which `wrap` makes into the file `name`;
 * its `fixed` is then a text too. A case that is only a string is its `text`.
 */
export function familyTester(family, name, wrap = (text) => text) {
  const fileOf = (text) => ({ [name]: wrap(dedent(text)) });
  return (rule, cases) =>
    testRule(
      allRules.find(({ id }) => id === `${family}/${rule}`),
      Object.fromEntries(
        Object.entries<object | string>(cases).map(([title, given]) => {
          const { text, files, fixed, ...rest } = (typeof given === 'string' ? { text: given } : given) as Record<
            string,
            never
          >;
          return [
            title,
            {
              ...rest,
              files: { ...(text === undefined ? {} : fileOf(text)), ...(files as object) },
              fixed: typeof fixed === 'string' ? fileOf(fixed) : fixed,
            },
          ];
        }),
      ),
    );
}

export const documents = (...texts) => texts.map((text) => `${dedent(text).trimEnd()}\n`).join('---\n');
