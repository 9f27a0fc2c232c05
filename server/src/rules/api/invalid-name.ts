import { resourceRule } from '../rule';
import { podExample } from '../shared/examples';
import { reportFaults } from './validate';

export const invalidName = resourceRule({
  id: 'api/invalid-name',
  severity: 'error',
  summary: 'A name, key or label has a form that its field does not take.',
  why:
    'The API server refuses the object. Most names are DNS labels or subdomains; port names, label keys and values, and the keys of ' +
    'ConfigMaps and Secrets have forms of their own. The fix also renames what refers to the name within the object.',
  prevents: [
    'a lowercase RFC 1123 label must consist of',
    'name part must consist of',
    'must be no more than 63 characters',
  ],
  fixes: 'unsafe',
  example: podExample(`
    spec:
      containers:
        - name: web
          image: web:1.2
          ports:
            - name: «http_alt»
              containerPort: 8080`),
  check: (context) => reportFaults(context, 'name'),
});
