import { replaceValue } from '../../text/edit/edits';
import { listed } from '../../text/wording';
import { safeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { installConfigRule, platformsOf } from './install-config';
import { PLATFORMS } from './platform-schemas';

export const platform = installConfigRule({
  id: 'openshift/platform',
  severity: 'error',
  summary: 'install-config.yaml names no platform, or more than one.',
  why: 'The installer refuses the file. `none:` with nothing after it is no platform; it must be `none: {}`.',
  prevents: ['must specify one of the platforms', 'must only specify a single type of platform'],
  fixes: 'safe',
  example: installConfigExample(`
    platform:
      «none»:`),
  check(root, { report }) {
    const holder = root.field('platform');
    // PowerVC is OpenStack underneath, and the installer writes both.
    const [first, ...others] = platformsOf(root).filter(({ name }) => name !== 'powervc' || !holder?.get('openstack'));
    for (const other of others) {
      const both = `${first!.name} and ${other.name}`;
      report(other.key, `The installer takes a single type of platform, and cannot use both ${both}.`);
    }
    if (first || holder?.holdsUnknown || (holder && holder.kind !== 'map' && !holder.isNull)) return;
    const empty = holder?.fields.find(({ name }) => PLATFORMS.includes(name));
    if (empty) {
      const fix = empty.name === 'none' ? safeFix('Write "none: {}"', replaceValue(empty, {})) : undefined;
      const fault = 'A platform with no value counts as absent (must specify one of the platforms)';
      report(empty.key, `${fault}; ${empty.name} needs its settings or "{}".`, { fix });
    } else {
      const message = `install-config.yaml must specify one of the platforms: ${listed(PLATFORMS, 'or', PLATFORMS.length)}.`;
      report(holder ?? root, message, { uncertain: Boolean(holder?.fields.length) });
    }
  },
});
