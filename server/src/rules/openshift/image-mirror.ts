import { renameKey } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { safeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { imageRepository, reportForms } from '../shared/value-forms';
import { installConfigRule, isAtLeast } from './install-config';

const FIRST_WITH_DIGEST_SOURCES = '4.14';

export const imageMirror = installConfigRule({
  id: 'openshift/image-mirror',
  severity: 'error',
  summary: 'An image source or mirror is not a repository, or both lists of mirrors are set.',
  why:
    'The installer refuses the file. Sources and mirrors are repositories or bare hosts, with no scheme, tag or digest. ' +
    `\`imageDigestSources\` replaces \`imageContentSources\` from ${FIRST_WITH_DIGEST_SOURCES} on.`,
  prevents: [
    'must be repository--not reference',
    'cannot set imageContentSources and imageDigestSources at the same time',
  ],
  fixes: 'safe',
  example: installConfigExample(`
    imageDigestSources:
      - source: quay.io/okd/scos-release
        mirrors:
          - «https://registry.example.com/okd»`),
  check(root, context) {
    const { report } = context;
    const [current, old] = [given(root, 'imageDigestSources'), given(root, 'imageContentSources')];
    for (const entry of [...(current?.items ?? []), ...(old?.items ?? [])]) {
      reportForms(entry, { source: imageRepository, 'mirrors[]': imageRepository }, report);
      if (entry.kind === 'map' && !given(entry, 'source'))
        report(entry, 'Required value: these mirrors have no "source".');
    }
    const hasDigestSources = isAtLeast(context, FIRST_WITH_DIGEST_SOURCES);
    const rename = (field: Node, name: string) =>
      root.field(name) ? undefined : safeFix(`Rename to ${name}`, renameKey(field, name));
    if (current && hasDigestSources === false) {
      const message = `Installers before ${FIRST_WITH_DIGEST_SOURCES} ignore imageDigestSources; they read imageContentSources.`;
      report(current.key, message, { uncertain: true, fix: rename(current, 'imageContentSources') });
    } else if (current && old) {
      const fault = 'The installer cannot set imageContentSources and imageDigestSources at the same time';
      report(old.key, `${fault}; move these entries to imageDigestSources.`);
    } else if (old && hasDigestSources) {
      const fix = rename(old, 'imageDigestSources');
      report(old.key, 'imageContentSources is deprecated; imageDigestSources replaces it.', { severity: 'hint', fix });
    }
  },
});
