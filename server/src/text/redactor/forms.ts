// What a piece of text is by its form alone, wherever it stands.

/** Baseline fingerprints rest on this list, so new forms go into `CREDENTIALS`. */
export const KEY_MATERIAL = [
  /-----BEGIN [A-Z\d ]*PRIVATE KEY-----[^]*?(-----END [A-Z\d ]*PRIVATE KEY-----|$)/g,
  // "PRIVATE KEY" in base64, at each of its three alignments, and then encoded twice.
  /(?<![\w+/])[A-Za-z\d+/]*?(UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW|TFMwdExTMUNSVWRKVGlC(?!RFJW))[A-Za-z\d+/=]*(\s+[A-Za-z\d+/=]{20,})*/g,
  // The base64 of a private key in DER: SEC1, PKCS#8 and PKCS#1.
  /(?<![\w+/])M(HcCAQEEI|I[GH].AgEBB|IG.AgEAMB|C4CAQAwBQ|II..[AQgw]IBA(DAN|AK))[A-Za-z\d+/=]{30,}(\s+[A-Za-z\d+/=]{20,})*/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]+(?=@)/g,
  /(?<=proxy"?[:=] {0,9}["']?[^\s/:@]{1,100}:)[^\s/@]+(?=@)/gi,
  // The files inside an Ignition config, among them keys and the pull secret.
  /(?<="source": ?"data:[^",]{0,80},)[^"]+/g,
];

export const CREDENTIALS = [
  ...KEY_MATERIAL,
  // All before a URL's host, as a token may stand for the user and a password may hold `/` or `@`.
  /(?<=:\/\/)(?!git@)(?:[^\s/:@"']{0,200}:(?!\d{1,5}\/)[^\s"']{1,300}|[^\s/:@"']{1,300})(?=@)/g,
  // The same with no scheme, as in a proxy's address or a MySQL DSN. An image's digest is not that.
  /(?<=(?:^|[\s"'=])[\w.-]{1,100}:)(?!\/\/)[^\s"']{1,200}(?=@(?!sha\d+:)[\w[])/gm,
  /(?<=[?&][\w-]{0,40}(?:token|key|sig|signature|secret|pass|password|pwd|auth|credential|code)=)[^\s&"']+/gi,
  /(?<=\b(?:Bearer|Basic) )(?![a-z]+\b)[\w.~+/=-]{8,}/g,
  /(?<=hooks\.slack\.com\/\w{1,20}\/|\/api\/webhooks\/|\.webhook\.office\.com\/|hc-ping\.com\/)[^\s"']+/g,
  // Tokens whose issuers mark them, kubeadm's bootstrap tokens, and password hashes.
  /\b(?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|hv[bs]\.|[rs]k_live_|A[KS]IA|AIza|AGE-SECRET-KEY-|sha256~)[\w-]{16,}/g,
  /(?<![\w./-])(?=[a-z.]{0,22}\d)[a-z\d]{6}\.[a-z\d]{16}(?![\w/-]|\.\w)/g,
  /\$(?:apr1|2[aby]|[156y]|argon2i?d?)\$[^\s"']{8,}/g,
];

const CERTIFICATE =
  /-----BEGIN CERTIFICATE-----\s+MII[A-Za-z\d+/=\s]+-----END CERTIFICATE-----|-----(?:BEGIN|END) (?:PUBLIC KEY|CERTIFICATE REQUEST)-----/g;
const ENCODED_CERTIFICATE = /LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t[A-Za-z\d+/]+(?:\s+[A-Za-z\d+/]{20,})*=*/g;
const PUBLIC = /\bsha256:[\da-f]{64}\b|\b(?:ssh-(?:rsa|ed25519)|ecdsa-sha2-\w+) AAAA[\w+/=]+/g;
/** A default, as in `${NAME:=value}`, is not part of this. */
const VARIABLE = /\$\{\w+\}|\{\{-? *[.$]?[A-Za-z_][\w.]*(?: *\| *\w+)* *-?\}\}/g;

/** Certificates, public keys, digests and the names of variables. */
export function publicParts(text: string): RegExpExecArray[] {
  const holdsOnlyCertificates = ([encoded]: RegExpExecArray) =>
    Buffer.from(encoded, 'base64').toString('latin1').replace(CERTIFICATE, '').trim() === '';
  return [
    ...[CERTIFICATE, PUBLIC, VARIABLE].flatMap((form) => [...text.matchAll(form)]),
    ...[...text.matchAll(ENCODED_CERTIFICATE)].filter(holdsOnlyCertificates),
  ];
}

/** Whether it reads like a generated password or token, and not like words, a name or a number. */
export function looksRandom(word: string): boolean {
  if (word.length < 8) return false;
  if (/^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[^$%@#*&!].*[!@#%^&*]/.test(word) && !word.includes('/')) return true;
  // In the address of a repository, forty hexadecimal digits are a commit.
  return (word.replace(/(?<=[/@]|ref=)[\da-f]{40}\b/g, '').match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const numbers = run.match(/\d+/g)?.length ?? 0;
    if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return run.length >= 16 && numbers >= 3;
    const syllables = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
    return numbers >= 2 || run.length / syllables.length < 2.5;
  });
}

/** No password worth the name is shorter. */
export const SHORTEST_SECRET = 6;

const EVIDENT_FORMS = [
  /^v?\d+([.:/-]\d+)+[.:]?$/, // versions, addresses, dates
  /^(\d{1,5}([numkMGTPhsd]|[KMGTP]i|ms))+$/, // quantities, durations
  /^--[a-z][a-z\d.-]*$/, // options
  /^\$\(\w+\)$|^\$[A-Z_]+$|^\$?\.[A-Za-z][\w.]*$/, // variables
  /^\.{0,2}\/[a-z\d_./*-]*$/, // paths
  /^([a-z][a-z\d+]*:\/\/[a-z\d.-]+|[a-z][a-z\d-]*(\.[a-z\d-]+)*\.[a-z]{2,7})(:\d+)?(\/[a-z\d_./-]*)?$/, // URLs, hosts, files
  /^(enabled|disabled|default|localhost)$|^\W+$/i,
];

/** Whether there is reason to think a word harmless, even where anything may be kept. */
export function isEvident(word: string): boolean {
  return word.length < SHORTEST_SECRET || (EVIDENT_FORMS.some((form) => form.test(word)) && !looksRandom(word));
}
