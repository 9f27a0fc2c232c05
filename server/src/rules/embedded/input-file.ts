import { documentRule } from '../rule';
import { reportUnreadable } from './parsing';
import { inputFilesOf } from './texts';

export const inputFile = documentRule({
  id: 'embedded/input-file',
  severity: 'error',
  summary: 'A YAML, JSON or TOML file that a kustomization packs, or hands to Helm, cannot be read.',
  why: `A generator copies a file into its ConfigMap or Secret without looking at it, so the build passes and the program that reads it fails.
That is a warning. A broken \`valuesFile\` of \`helmCharts\` stops the build, and is an error.`,
  prevents: ['error converting YAML to JSON'],
  roles: ['kustomization'],
  example: {
    files: {
      'kustomization.yaml': `
        configMapGenerator:
          - name: values
            files: [values.yaml]`,
      'values.yaml': `
        ui:
          title: «Shop»: staging`,
    },
  },
  check(context) {
    for (const text of context.once(inputFilesOf)) reportUnreadable(context, text);
  },
});
