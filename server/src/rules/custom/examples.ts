import type { RuleExample } from '../rule';

const HEADER = 'apiVersion: build.example.com/v1\nkind: Pool';

/** A CRD whose `spec` has these lines, and an object of its kind. */
export function poolFiles(
  specSchema: readonly string[],
  spec: readonly string[],
  header = HEADER,
): Record<string, string> {
  const indented = (lines: readonly string[], width: number) =>
    lines.map((line) => `${' '.repeat(width)}${line}\n`).join('');
  return {
    'crd.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.build.example.com
spec:
  group: build.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
${indented(specSchema, 14)}`,
    ...(spec.length > 0 ? { 'pool.yaml': `${header}\nmetadata:\n  name: linux\n${indented(spec, 0)}` } : {}),
  };
}

export const SIZES = ['properties:', '  idle: {type: integer, minimum: 0}', '  ceiling: {type: integer, default: 10}'];

/** An object under a CRD with two sizes and these CEL rules. */
export const poolExample = (spec: readonly string[], rules: readonly string[] = [], header = HEADER): RuleExample => ({
  get files() {
    return poolFiles(rules.length > 0 ? [...SIZES, 'x-kubernetes-validations:', ...rules] : SIZES, spec, header);
  },
});
