// The certificates that the installer keeps in its hidden state file, and reuses in a later run.
import { Pem } from '../../pki/value';
import { textOf } from '../../project/files';
import { joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { isObject, parseJson } from '../../util/json';
import type { InstallerCertificates } from './ignition';
import { placeOfString, valueAt } from './json';

export const STATE_FILE = '.openshift_install_state.json';

export const stateCertificatesIn = defineQuery(
  'certificates of an installer state',
  (db, folder: string): InstallerCertificates[] => {
    const path = joinPath(folder, STATE_FILE);
    const source = new Source(path, textOf(db, path) ?? '', literalDialect);
    const state = parseJson(source.text);
    return Object.entries(isObject(state) ? state : {}).flatMap(([name, asset]) => {
      const raw = valueAt(asset, 'CertRaw');
      if (typeof raw !== 'string') return [];
      return [
        {
          name,
          at: placeOfString(source, name),
          certificates: new Pem(Buffer.from(raw, 'base64').toString('latin1')).certificates,
        },
      ];
    });
  },
);
