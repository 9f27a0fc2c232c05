import { resourceRule } from '../rule';
import { configMapExample } from '../shared/examples';
import { reportUnreadable } from './parsing';
import { KINDS_WITH_TEXTS, textsOf } from './texts';

export const syntax = resourceRule({
  id: 'embedded/syntax',
  severity: 'error',
  summary: 'YAML, JSON or TOML inside a ConfigMap, a Secret or the Helm values of an object cannot be read.',
  why: `The API server takes any text, and the program that reads it fails later. The ending of a key says which language its text is in,
so that is a warning; Helm values are an error. JSON with comments and templates that a program fills in are left alone.`,
  prevents: ['error converting YAML to JSON', 'looking for beginning of object key string'],
  kinds: KINDS_WITH_TEXTS,
  acceptsFragments: true,
  example: configMapExample(`
    data:
      settings.json: |
        {
          "port": 8080«,»
        }`),
  check(context) {
    for (const text of context.once(textsOf)) reportUnreadable(context, text);
  },
});
