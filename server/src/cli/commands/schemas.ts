import { writeAtomically } from '../../host/files/atomic-write';
import { enginePath } from '../../host/files/native-paths';
import { typeOfPath } from '../../host/files/user-files';
import { PULLED_FILE_NAME, writePulled } from '../../kubernetes/cluster/pulled-format';
import { joinPath, relativePath } from '../../project/paths';
import { counted, messageOf } from '../../text/wording';
import { CONNECTION_FLAGS, withClusterOf } from '../flags/cluster';
import { UsageError, type Command } from '../command';
import { printLines } from '../output/print';

export const schemasCommand: Command = {
  name: 'schemas',
  operands: 'pull [FOLDER]',
  summary: "Save a cluster's schemas and CRDs in a folder, for checks without it.",
  flags: CONNECTION_FLAGS,
  async run(args) {
    const [verb, folder = '.', extra] = args.operands;
    if (verb !== 'pull' || extra !== undefined) throw new UsageError('use "kubeproof schemas pull [FOLDER]"');
    if (typeOfPath(folder) !== 'folder') throw new UsageError(`${folder}: no such folder`);
    const pulled = await withClusterOf(args, (host, options) => host.pullSchemas(options));
    const path = joinPath(enginePath(folder), PULLED_FILE_NAME);
    const name = relativePath(enginePath('.'), path);
    try {
      writeAtomically(path, writePulled(pulled));
    } catch (error) {
      throw new UsageError(`${name} was not written: ${messageOf(error)}`);
    }
    const release = pulled.kubernetesVersion === undefined ? '' : ` of Kubernetes ${pulled.kubernetesVersion}`;
    const saved = `Saved ${counted(pulled.types.size, 'API version')} and ${counted(pulled.definitions.size, 'CRD')}${release} in ${name}.`;
    await printLines([...pulled.notChecked.map((reason) => `Not saved: ${reason}`), saved]);
    return 0;
  },
};
