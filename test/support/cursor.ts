// Asks an assistant about the place that is marked ‸ in one of some files.
import { dedent, nameOf, ROOT, workspaceOf } from './workspace';

export function cursorIn(marked, options = {}) {
  const texts = Object.entries<string>(marked).map(([name, text]) => [name, dedent(text)]);
  const [name, text] = texts.find(([, each]) => each.includes('‸'))!;
  const workspace = workspaceOf(
    Object.fromEntries(texts.map(([each, content]) => [each, content.replace('‸', '')])),
    options,
  );
  return {
    workspace,
    cursor: { db: workspace.db, file: `${ROOT}/${name}`, offset: text.indexOf('‸') },
    /** Such as `a.yaml: web`. */
    spelled: ({ file, start, end }) => `${nameOf(file)}: ${workspace.textOf(file)!.slice(start, end)}`,
  };
}
