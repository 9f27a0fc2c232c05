import { watch } from 'node:fs';
import { enginePath } from './native-paths';

/** For editors that do not report changes on disk. Returns how to stop. */
export function watchFolder(
  folder: string,
  onChange: (path: string) => void,
  onError: (error: unknown) => void,
): () => void {
  try {
    const watcher = watch(folder, { recursive: true, persistent: false }, (_, name) =>
      onChange(enginePath(`${folder}/${name ?? ''}`)),
    );
    watcher.on('error', onError);
    return () => watcher.close();
  } catch (error) {
    onError(error);
    return () => {};
  }
}
