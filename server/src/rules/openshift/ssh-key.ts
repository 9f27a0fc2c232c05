import { decodeBase64 } from '../../values/base64';
import { isLeftOut } from '../shared/blanks';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { installConfigRule } from './install-config';

const LENGTH_BYTES = 4;
const CERTIFICATE_SUFFIX = '-cert-v01@openssh.com';
const PRIVATE_KEY = /PRIVATE KEY|PuTTY-User-Key-File/;

/** How many length-prefixed parts each type of key has, its name included. */
const PARTS = new Map([
  ['ssh-rsa', 3],
  ['ssh-dss', 5],
  ['ssh-ed25519', 2],
  ['ecdsa-sha2-nistp256', 3],
  ['ecdsa-sha2-nistp384', 3],
  ['ecdsa-sha2-nistp521', 3],
  ['sk-ssh-ed25519@openssh.com', 3],
  ['sk-ecdsa-sha2-nistp256@openssh.com', 4],
]);

export const sshKey = installConfigRule({
  id: 'openshift/ssh-key',
  severity: 'error',
  summary: '`sshKey` is not a public key, or is of a type that FIPS mode does not allow.',
  why: 'The installer refuses the file. It takes the line from a `.pub` file; with `fips: true`, only RSA and ECDSA keys.',
  prevents: ['ssh: no key found', 'unavailable when FIPS is enabled'],
  example: installConfigExample(`
    «sshKey»: ~/.ssh/id_ed25519.pub`),
  check(root, { report }) {
    const node = given(root, 'sshKey');
    if (node?.string === undefined) return;
    const types = node.string
      .split('\n')
      .filter((line) => line !== '')
      .map(typeOfLine);
    const type = types.find((each) => each !== undefined);
    const fips = root.get('fips');
    if (type === undefined) {
      const isPlaceholder = !PRIVATE_KEY.test(node.string) && isLeftOut(node.string);
      report(node.key, `sshKey ${isPlaceholder ? 'is a placeholder' : faultOf(node.string)} (ssh: no key found).`, {
        uncertain: isPlaceholder,
      });
    } else if (fips?.boolean && !/^(ssh-rsa|ecdsa-sha2-nistp\d{3})$/.test(type)) {
      report(node.key, `SSH key type ${type} is unavailable when FIPS is enabled; use an RSA or ECDSA key.`, {
        related: [{ at: fips, message: 'FIPS mode' }],
      });
    } else if (!fips?.boolean && types.includes(undefined)) {
      const outcome = 'Older installers skip it, and the newest refuse it (ssh: no key found).';
      report(node.key, `A line of sshKey holds no public key. ${outcome}`, { severity: 'info' });
    }
  },
});

/** Like Go, this believes the encoded type and not the word before it. */
function typeOfLine(line: string): string | undefined {
  const [first = '', ...words] = line.trim().split(/[ \t]+/);
  return first.startsWith('#') ? undefined : words.map(typeOfKey).find((type) => type !== undefined);
}

function typeOfKey(word: string): string | undefined {
  const bytes = decodeBase64(word) ?? Buffer.alloc(0);
  const parts: Buffer[] = [];
  let offset = 0;
  while (offset + LENGTH_BYTES <= bytes.length) {
    const start = offset + LENGTH_BYTES;
    offset = start + bytes.readUInt32BE(offset);
    parts.push(bytes.subarray(start, offset));
  }
  const type = parts[0]?.toString('latin1') ?? '';
  const isWhole = offset === bytes.length && PARTS.get(type) === parts.length;
  const isCertificate = type.endsWith(CERTIFICATE_SUFFIX) && PARTS.has(type.replace(CERTIFICATE_SUFFIX, ''));
  return isWhole || isCertificate ? type : undefined;
}

function faultOf(text: string): string {
  if (PRIVATE_KEY.test(text)) {
    return 'holds a private key; it takes the public one, from the .pub file. Replace the key pair if this file was shared';
  }
  if (/BEGIN .*PUBLIC KEY/.test(text))
    return 'holds a public key in another format; "ssh-keygen -i" converts it to one line';
  if (/^\S+\.pub$|^[~/]\S*$/.test(text.trim())) return 'holds a path; it takes the content of the .pub file';
  return /^(ssh|ecdsa|sk)-/.test(text)
    ? 'holds a public key that is cut short or broken over lines'
    : 'is not an authorized_keys line such as "ssh-ed25519 AAAA…"';
}
