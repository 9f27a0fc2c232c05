// The release of an inventory for the status bar, and Trim Inventory.
import { inventoriesOf } from '../../ansible/inventory/inventory';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { trimming } from '../../ansible/kubespray/trim';
import { sha256 } from '../../host/digest';
import { relativePath } from '../../project/paths';
import {
  GET_KUBESPRAY_STATUS,
  PREVIEW_RELEASE,
  PREVIEW_TRIM,
  TRIM_INVENTORY,
  type KubesprayStatus,
  type PreviewParams,
  type TrimParams,
  type TrimPreview,
  type TrimResult,
} from '../../protocol/kubespray';
import type { DocumentParams } from '../../protocol/workspace';
import { placeEdit } from '../../text/edit/file-edits';
import { fileRange, type Source } from '../../text/source';
import { show } from '../../text/wording';
import { rememberEach } from '../../util/memo';
import type { Feature, Session } from '../session';
import { pathOfUri } from '../uris';

export const kubespray: Feature = (session) => {
  const { connection, events, places, workspace } = session;
  const preview = (version: string | undefined) => {
    if (version === session.previewedKubespray) return;
    session.previewedKubespray = version;
    events.emit('previewChanged');
  };
  connection.onRequest(PREVIEW_RELEASE, ({ version }: PreviewParams) => preview(version));

  connection.onRequest(GET_KUBESPRAY_STATUS, ({ uri }: DocumentParams): KubesprayStatus =>
    uri === undefined
      ? { known: knownReleases().map(({ version }) => version), previewed: session.previewedKubespray }
      : { known: [], previewed: session.previewedKubespray, release: releaseOf(session, uri) },
  );

  // Both end a preview, whose defaults are not in force, and wait for the index, which shows what the owner's playbooks read.
  connection.onRequest(PREVIEW_TRIM, async ({ uri = '' }: DocumentParams): Promise<TrimPreview | null> => {
    preview(undefined);
    await session.whenIdle();
    const release = releaseOf(session, uri);
    if (!release) return null;
    const { removals, kept, folder } = trimmingOf(session, uri);
    const lines = removals.map(({ id, field }) => {
      const at = fileRange(field.key);
      const line = places.range(at).start.line + 1;
      return { id, file: relativePath(folder, at.file), line, name: field.name, value: show(field) };
    });
    return { release: release.text, lines, kept };
  });
  connection.onRequest(TRIM_INVENTORY, async ({ uri, ids }: TrimParams): Promise<TrimResult> => {
    preview(undefined);
    await session.whenIdle();
    const wanted = new Set(ids);
    const chosen = trimmingOf(session, uri).removals.filter(({ id }) => wanted.has(id));
    const edits = chosen
      .flatMap((removal) => removal.edits)
      .map((edit) => placeEdit(edit, workspace.textOf(edit.source.file) ?? ''));
    return chosen.length === wanted.size ? places.workspaceEdit(edits) : null;
  });
};

function releaseOf({ workspace: { db } }: Session, uri: string): KubesprayStatus['release'] {
  const target = inventoriesOf(db, pathOfUri(uri))
    .map((inventory) => db.get(kubesprayTarget, inventory))
    .find(Boolean);
  if (!target) return undefined;
  const { releases, basis, reason } = target;
  const isCheckout = releases.length === 1 && !knownReleases().includes(releases[0]!);
  return {
    text: releases.length === 0 ? 'unknown' : isCheckout ? `checkout, near ${spanOf(releases)}` : spanOf(releases),
    isAssumed: basis !== 'named',
    reason,
  };
}

function trimmingOf({ workspace }: Session, uri: string) {
  const inventories = inventoriesOf(workspace.db, pathOfUri(uri));
  const folder = inventories[0]?.folder ?? '';
  // The vars files serve every inventory of the folder, also when the command starts from the file of one.
  const sharing =
    inventories[0]?.scope === undefined ? inventories : inventoriesOf(workspace.db, `${folder}/group_vars/all`);
  const { removals, kept } = trimming(workspace.db, sharing);
  const digestOf = rememberEach(({ file, text }: Source) => sha256(file + text).slice(0, 16));
  const withId = removals.map((each) => ({ ...each, id: `${digestOf(each.field.source)} ${each.field.keyStart}` }));
  return { removals: withId, kept, folder };
}
