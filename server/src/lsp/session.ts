import { EventEmitter, once } from 'node:events';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  LSPErrorCodes,
  ResponseError,
  ShowMessageNotification,
  TextDocuments,
  type CancellationToken,
  type Connection,
  type InitializeParams,
  type MessageType,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { Workspace } from '../engine/workspace';
import { Disk } from '../host/files/disk';
import { clock, indexIsComplete } from '../project/files';
import { plain } from '../protocol/plain-text';
import type { EditorSettings, InitializationOptions } from '../protocol/settings';
import { messageOf } from '../text/wording';
import { DiagnosticPublisher } from './diagnostics';
import { Places } from './places';
import { pathOfUri } from './uris';

const SLICE_MS = 12;
const CLOCK_STEP_MS = 10 * 60_000;

/** Registers its handlers, and gives the capabilities that it adds, if any. */
export type Feature = (session: Session) => ServerCapabilities | void;

/** The protocol allows one handler for each notification, so features listen here. */
interface SessionEvents {
  initialized: [];
  opened: [path: string];
  edited: [path: string];
  saved: [path: string];
  closed: [path: string];
  /** A file, or anything in a folder, was made, changed or deleted. */
  changedOnDisk: [path: string];
  /** Charts were downloaded. */
  chartsChanged: [];
  settingsChanged: [];
  previewChanged: [];
  /** The user asked for the whole workspace to be checked. */
  rescanWanted: [];
  /** Everything is checked and published. */
  idle: [];
}

/** One editor's workspace, and the loop that keeps its findings current without blocking requests. */
export class Session {
  readonly events = new EventEmitter<SessionEvents>().setMaxListeners(0);
  readonly disk = new Disk([]);
  readonly workspace = new Workspace({ reader: this.disk, roots: [], now: Date.now() });
  /** By path. */
  readonly openDocuments = new Map<string, TextDocument>();
  readonly places = new Places(this.workspace, this.openDocuments);
  readonly options: InitializationOptions;
  settings: EditorSettings;
  /** Outranks the settings while the user previews an upgrade. It is never stored. */
  previewedKubespray: string | undefined;
  readonly publisher: DiagnosticPublisher;
  private readonly tasks: Iterator<unknown>[] = [];
  private readonly pending = new Set<Promise<unknown>>();
  private lastEdited: string | undefined;
  private isScheduled = false;

  constructor(
    readonly connection: Connection,
    readonly client: InitializeParams,
  ) {
    this.options = (client.initializationOptions as InitializationOptions | null | undefined) ?? {};
    this.settings = this.options.settings ?? {};
    this.publisher = new DiagnosticPublisher(this);
    this.workspace.db.set(indexIsComplete, false);
    connection.onInitialized(() => void this.events.emit('initialized'));
    this.followDocuments();
    setInterval(() => {
      this.workspace.db.set(clock, Date.now());
      this.refresh();
    }, CLOCK_STEP_MS).unref();
  }

  /** Call after changing the workspace or an input. */
  refresh(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.work();
    });
  }

  showMessage(type: MessageType, text: string): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message: plain(text) });
  }

  /** Takes back a text that was only tried, so that the editor's or the disk's counts again. */
  restoreText(path: string): void {
    this.workspace.setText(path, this.openDocuments.get(path)?.getText());
  }

  /** Runs a task step by step between requests, after the open files and before all others. */
  inBackground(task: Iterator<unknown>): void {
    this.tasks.push(task);
    this.refresh();
  }

  /** Resolves once everything is indexed, checked and published. */
  whenIdle(cancellation?: CancellationToken): Promise<void> {
    this.refresh();
    return new Promise((resolve, reject) => {
      this.events.once('idle', resolve);
      const cancel = () => reject(new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled'));
      if (cancellation?.isCancellationRequested) cancel();
      else cancellation?.onCancellationRequested(cancel);
    });
  }

  /** Waits only if the workspace has not been read yet. */
  async whenIndexed(cancellation: CancellationToken): Promise<void> {
    if (!this.workspace.isIndexed) await this.whenIdle(cancellation);
  }

  /** As `whenIdle`, but it starts no round of its own, so a client may ask again after each. */
  async whenCurrent(): Promise<void> {
    while (this.isScheduled || !this.workspace.isIndexed) await once(this.events, 'idle');
  }

  /** Such as a run of helm, whose result changes findings. */
  trackSlowWork(work: Promise<unknown>): void {
    this.pending.add(work);
    const forget = () => this.pending.delete(work);
    work.then(forget, forget);
  }

  /** As `whenIdle`, but also waits for the slow work. */
  async whenSettled(cancellation?: CancellationToken): Promise<void> {
    await this.whenIdle(cancellation);
    while (this.pending.size > 0) {
      await Promise.allSettled(this.pending);
      await this.whenIdle(cancellation);
    }
  }

  private work(): void {
    const deadline = performance.now() + SLICE_MS;
    let hasMore = true;
    try {
      for (const path of [...(this.lastEdited ? [this.lastEdited] : []), ...this.openDocuments.keys()]) {
        this.workspace.checkOnly(path);
        this.publisher.publishChanges();
      }
      while (hasMore && performance.now() < deadline) hasMore = this.step();
      this.publisher.publishChanges();
    } catch (error) {
      this.connection.console.error(`Checking failed: ${messageOf(error)}`);
    }
    if (hasMore) return this.refresh();
    this.workspace.db.collectGarbage();
    this.events.emit('idle');
  }

  private step(): boolean {
    const [task] = this.tasks;
    if (!task) return this.workspace.checkNext(this.openDocuments.keys());
    if (task.next().done) this.tasks.shift();
    return true;
  }

  private followDocuments(): void {
    const documents = new TextDocuments(TextDocument);
    documents.onDidChangeContent(({ document }) => {
      const path = pathOfUri(document.uri);
      const isNew = !this.openDocuments.has(path);
      this.openDocuments.set(path, document);
      this.workspace.setText(path, document.getText());
      this.lastEdited = path;
      this.events.emit(isNew ? 'opened' : 'edited', path);
      this.refresh();
    });
    documents.onDidSave(({ document }) => this.events.emit('saved', pathOfUri(document.uri)));
    documents.onDidClose(({ document }) => {
      const path = pathOfUri(document.uri);
      this.openDocuments.delete(path);
      this.workspace.setText(path, undefined);
      this.events.emit('closed', path);
      this.refresh();
    });
    documents.listen(this.connection);
  }
}
