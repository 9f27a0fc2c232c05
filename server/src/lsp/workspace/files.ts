// Keeps the workspace's files equal to those on disk, plus the open ones.
import { DidChangeWatchedFilesNotification, FileChangeType } from 'vscode-languageserver/node';
import { discoverFiles, repositoryOf } from '../../host/files/discovery';
import { enginePath } from '../../host/files/native-paths';
import { watcherLibrary } from '../../libraries';
import { indexIsComplete, pathsInFocus, workspaceRoots } from '../../project/files';
import { baseName, folderOf, isWithin } from '../../project/paths';
import { sameItems } from '../../project/query';
import type { Feature, Session } from '../session';
import { isOnDisk, pathOfUri } from '../uris';

const UNWATCHED = /\/(\.git|node_modules)(\/|$)/;

export const workspaceFiles: Feature = (session) => {
  new WorkspaceFiles(session).listen();
  return { workspace: { workspaceFolders: { supported: true, changeNotifications: true } } };
};

const pathsOnDisk = (folders: readonly { uri: string }[]) => folders.map(({ uri }) => pathOfUri(uri)).filter(isOnDisk);

class WorkspaceFiles {
  private folders: string[];
  private readonly discovered = new Set<string>();
  private readonly changedPaths = new Set<string>();
  /** The open files that have been on disk. One that has never been is new, not deleted. */
  private readonly stored = new Set<string>();
  private watcher: { close(): void } | undefined;

  constructor(private readonly session: Session) {
    const { workspaceFolders, rootUri } = session.client;
    this.folders = pathsOnDisk(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    this.updateRoots();
  }

  listen(): void {
    const { connection, events, workspace, client } = this.session;
    events.on('opened', (path) => {
      this.updateRoots();
      this.followOpenFile(path);
    });
    // Whoever types in a deleted file means to save it again.
    events.on('edited', (path) => {
      if (!workspace.files.has(path)) this.stored.delete(path);
      workspace.add(path);
    });
    events.on('saved', (path) => this.followOpenFile(path));
    events.on('closed', (path) => {
      this.stored.delete(path);
      if (!this.discovered.has(path)) workspace.remove(path);
      this.updateRoots();
    });
    events.on('rescanWanted', () => {
      for (const folder of this.folders) this.changedOnDisk(folder, false);
    });
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri, type } of changes) this.changedOnDisk(pathOfUri(uri), type === FileChangeType.Changed);
    });
    events.on('initialized', () => {
      if (this.clientWatches)
        void connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: '**/*' }],
        });
      this.session.inBackground(this.index(this.folders));
      if (!client.capabilities.workspace?.workspaceFolders) return;
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const [fresh, gone] = [pathsOnDisk(added), pathsOnDisk(removed)];
        this.folders = [...this.folders.filter((folder) => !gone.includes(folder)), ...fresh];
        this.updateRoots();
        for (const folder of [...fresh, ...gone]) workspace.changedOnDisk(folder);
        this.session.inBackground(this.index([...fresh, ...gone]));
      });
    });
  }

  private get clientWatches(): boolean {
    return this.session.client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  }

  /** A file opened from outside the workspace may read its repository, or else its folder. */
  private updateRoots(): void {
    const { openDocuments, disk, workspace } = this.session;
    workspace.db.set(pathsInFocus, [...openDocuments.keys()]);
    const lone = [...openDocuments.keys()].filter(
      (path) => isOnDisk(path) && !this.folders.some((folder) => isWithin(folder, path)),
    );
    const roots = [...new Set([...this.folders, ...lone.map((path) => repositoryOf(path) ?? folderOf(path))])];
    if (sameItems(roots, workspace.db.read(workspaceRoots))) return;
    disk.allow(roots);
    workspace.db.set(workspaceRoots, roots);
  }

  private *index(folders: readonly string[]): Generator<void> {
    const { workspace } = this.session;
    const startTime = Date.now();
    for (const folder of folders) yield* this.rescan(folder);
    if (!workspace.isIndexed) workspace.db.set(indexIsComplete, true);
    if (this.clientWatches) return;
    yield;
    this.watcher?.close();
    const watcher = (this.watcher = new (watcherLibrary().Watchpack)({ ignored: UNWATCHED }));
    watcher.on('change', (path) => this.changedOnDisk(enginePath(path), false));
    watcher.watch({ directories: this.folders, startTime });
  }

  private changedOnDisk(path: string, isOnlyContent: boolean): void {
    if (UNWATCHED.test(path)) return;
    const { workspace, disk, openDocuments, events } = this.session;
    if (!isOnlyContent) disk.forgetFolders();
    workspace.changedOnDisk(path);
    for (const open of openDocuments.keys()) if (isWithin(path, open)) this.followOpenFile(open);
    events.emit('changedOnDisk', path);
    const isIgnoreFile = baseName(path) === '.gitignore';
    if (isOnlyContent && !isIgnoreFile) return this.session.refresh();
    // A new inventory or installer file also brings its ignored neighbours into view.
    const scope = this.folders.includes(path) ? path : folderOf(path);
    if (this.changedPaths.size === 0) this.session.inBackground(this.rescanChanges());
    this.changedPaths.add(scope);
  }

  /** A file that is deleted deploys nothing, though its tab stays open. */
  private followOpenFile(path: string): void {
    const { workspace, disk, openDocuments } = this.session;
    const exists = isOnDisk(path) && disk.read(path) !== undefined;
    if (exists) this.stored.add(path);
    const isDeleted = !exists && this.stored.has(path);
    workspace.setText(path, isDeleted ? undefined : openDocuments.get(path)?.getText());
    if (isDeleted) workspace.remove(path);
    else workspace.add(path);
    this.session.refresh();
  }

  private *rescanChanges(): Generator<void> {
    for (const path of this.changedPaths) {
      this.changedPaths.delete(path);
      yield* this.rescan(path);
    }
  }

  private *rescan(path: string): Generator<void> {
    const { workspace, disk, openDocuments } = this.session;
    const found = new Set<string>();
    for (const root of this.folders.filter((folder) => isWithin(folder, path) || isWithin(path, folder))) {
      for (const file of discoverFiles(disk, root, isWithin(root, path) ? path : root)) {
        found.add(file);
        this.discovered.add(file);
        workspace.add(file);
        workspace.prepare(file);
        yield;
      }
    }
    for (const file of this.discovered) {
      if (!isWithin(path, file) || found.has(file)) continue;
      this.discovered.delete(file);
      if (!openDocuments.has(file)) workspace.remove(file);
    }
  }
}
