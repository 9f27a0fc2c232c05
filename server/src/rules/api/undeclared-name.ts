import { resourceRule } from '../rule';
import { podExample } from '../shared/examples';
import { reportFaults } from './validate';

export const undeclaredName = resourceRule({
  id: 'api/undeclared-name',
  severity: 'error',
  summary: 'An object uses a volume, container or claim that it does not declare.',
  why: "The API server refuses the object. A StatefulSet's claim templates count as volumes of its pods.",
  prevents: ['volumeMounts[0].name: Not found', 'container not found'],
  fixes: 'unsafe',
  example: podExample(`
    spec:
      containers:
        - name: web
          image: web:1.2
          volumeMounts:
            - name: «cahce»
              mountPath: /cache
      volumes:
        - name: cache
          emptyDir: {}`),
  check: (context) => reportFaults(context, 'undeclared'),
});
