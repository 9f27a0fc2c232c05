import { DidChangeConfigurationNotification, MessageType } from 'vscode-languageserver/node';
import { givenSettings } from '../../project/settings';
import type { EditorSettings } from '../../protocol/settings';
import { engineSettings } from './editor-settings';
import type { Feature } from '../session';

export const configuration: Feature = (session) => {
  const { connection, workspace, client, events } = session;
  const abilities = client.capabilities.workspace;
  let applied = '';
  let told: readonly string[] = [];
  const apply = (settings: EditorSettings | null | undefined) => {
    session.settings = settings ?? {};
    const { settings: given, mistakes } = engineSettings({
      ...session.settings,
      kubesprayVersion: session.previewedKubespray ?? session.settings.kubesprayVersion,
    });
    for (const mistake of mistakes) if (!told.includes(mistake)) session.showMessage(MessageType.Warning, mistake);
    told = mistakes;
    if (JSON.stringify(given) !== applied) workspace.db.set(givenSettings, given);
    applied = JSON.stringify(given);
    events.emit('settingsChanged');
    session.refresh();
  };
  const pull = () => {
    const answer: Promise<EditorSettings | null> = connection.workspace.getConfiguration('kubeproof');
    answer.then(
      (settings) => apply({ ...session.options.settings, ...settings }),
      () => {},
    );
  };

  events.on('previewChanged', () => apply(session.settings));
  events.on('initialized', () => {
    apply(session.settings);
    if (abilities?.configuration && !session.options.settings) pull();
    if (abilities?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: 'kubeproof' });
    }
  });
  connection.onDidChangeConfiguration(({ settings }: { settings?: { kubeproof?: EditorSettings } | null }) => {
    if (abilities?.configuration) pull();
    else apply(settings?.kubeproof);
  });
};
