import { show } from '../../text/wording';
import { resourceRule } from '../rule';

/** Without a host, the address means Docker Hub, whose repositories have two steps at most. */
const LACKS_HOST = /^oci:\/\/(?!localhost\/)[^/.:]+\/[^/]+\/[^/]/;
const HAS_VERSION = /^oci:\/\/[^/]+\/.*[:@]/;

export const sourceUrl = resourceRule({
  id: 'flux/source-url',
  severity: 'warning',
  summary: "An OCIRepository's `url` has no registry, or ends in a tag.",
  why: 'The address is `oci://HOST/PATH`. A tag or a digest belongs under `ref`.',
  prevents: ['URL must not contain a tag', 'failed to determine artifact digest'],
  example: {
    files: {
      'chart.yaml': `
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: web, namespace: shop}
        spec:
          interval: 1h
          url: «oci://shop/charts/web»`,
    },
  },
  kinds: ['OCIRepository'],
  check({ resource, report }) {
    const url = resource.root.at('spec', 'url');
    if (url?.string === undefined) return;
    if (LACKS_HOST.test(url.string))
      report(url, `${show(url)} names no registry, so Flux asks Docker Hub, which has no such path.`);
    else if (HAS_VERSION.test(url.string))
      report(url, 'A tag or a digest belongs under "ref" (URL must not contain a tag).');
  },
});
