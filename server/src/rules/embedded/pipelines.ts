// The pipelines of an OpenTelemetry Collector's configuration, wherever it is kept.
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { isSound } from '../../text/yaml/document';
import type { RuleContext } from '../rule';
import { documentsOf } from './parsing';
import type { EmbeddedText } from './texts';

const SECTIONS = ['receivers', 'processors', 'exporters'];

/** Helm values keep it under `config`. */
export function checkPipelinesIn(context: RuleContext, texts: readonly EmbeddedText[]): void {
  const documents = texts
    .filter(({ language, source }) => language === 'YAML' && source.text.includes('pipelines:'))
    .flatMap(documentsOf);
  for (const { root } of documents.filter(isSound)) checkPipelines(context, root?.get('config') ?? root, false);
}

/** A configuration that is not whole is merged with others, so there only a `type/name` beside another of its type is judged. */
export function checkPipelines({ report }: RuleContext, config: Node | undefined, isWhole: boolean): void {
  for (const section of SECTIONS) {
    const maps = [config?.get(section), section === 'processors' ? undefined : config?.get('connectors')];
    if (maps.some((map) => map?.isUnknown || map?.hasUnknownKey)) continue;
    const defined = maps.flatMap((map) => map?.fields ?? []);
    for (const node of config?.select(`service.pipelines.*.${section}[]`) ?? []) {
      const [type, suffix] = node.string?.split('/') ?? [];
      if (type === undefined || defined.some(({ name }) => name === node.text)) continue;
      const alike = defined.filter(({ name }) => name.startsWith(`${type}/`));
      if (!isWhole && (suffix === undefined || alike.length === 0)) continue;
      const others = alike.length > 0 ? `, only ${listed(alike.map(({ name }) => quote(name)))}` : '';
      report(node, `"${section}" does not define ${show(node)}${others} ("which is not configured").`, {
        related: alike.map(({ key }) => ({ at: key, message: 'This one is defined.' })),
      });
    }
  }
}
