import { DidChangeConfigurationNotification } from 'vscode-languageserver/node';
import { givenSettings, type Settings } from '../project/settings';
import type { EditorSettings } from '../protocol/settings';
import { minorVersion } from '../text/versions';
import type { Feature } from './server';

export const configuration: Feature = (session) => {
  const { connection, workspace, client, events } = session;
  const abilities = client.capabilities.workspace;
  let applied = '';
  const apply = (settings: EditorSettings | null | undefined) => {
    session.settings = settings ?? {};
    const given = engineSettings(session.settings);
    if (JSON.stringify(given) !== applied) workspace.db.set(givenSettings, given);
    applied = JSON.stringify(given);
    events.emit('settingsChanged');
    session.refresh();
  };
  const pull = () => void connection.workspace.getConfiguration('kubeproof').then((settings: EditorSettings | null) => apply({ ...session.options.settings, ...settings }), () => {});

  events.on('initialized', () => {
    apply(session.settings);
    if (abilities?.configuration && !session.options.settings) pull();
    if (abilities?.didChangeConfiguration?.dynamicRegistration) void connection.client.register(DidChangeConfigurationNotification.type, { section: 'kubeproof' });
  });
  connection.onDidChangeConfiguration(({ settings }: { settings?: { kubeproof?: EditorSettings } | null }) => {
    if (abilities?.configuration) pull();
    else apply(settings?.kubeproof);
  });
  return {};
};

/** An empty setting leaves the choice to the workspace. */
function engineSettings({ kubernetesVersion, kubesprayVersion, openshiftVersion, presets, rules }: EditorSettings): Settings {
  const version = (text: unknown) => (typeof text === 'string' && minorVersion(text) ? text.replace(/^v/, '') : undefined);
  return {
    kubernetesVersion: version(kubernetesVersion),
    kubesprayVersion: version(kubesprayVersion),
    openshiftVersion: version(openshiftVersion),
    presets: presets?.length ? presets : undefined,
    rules: rules && Object.keys(rules).length > 0 ? rules : undefined,
  };
}
