// The references to container images that runtimes take: [host[:port]/]path[:tag][@digest].

const PARTS = /^(?:([^/]*[.:][^/]*|localhost)\/)?([^:@]*)(?::([^@]*))?(?:@(.*))?$/s;
const HOST = /^([a-z\d]([a-z\d.-]*[a-z\d])?|\[[\da-f:]+\])(:\d+)?$/i;
const PATH_PART = /^[a-z\d]+((\.|__?|-+)[a-z\d]+)*$/;
const DIGEST_LENGTHS = new Map([
  ['sha256', 64],
  ['sha384', 96],
  ['sha512', 128],
]);

/** Why a runtime cannot parse a reference, as a clause. */
export function imageFault(image: string): string | undefined {
  if (image.includes('://')) return 'it takes no scheme';
  const [, host, path = '', tag, digest] = PARTS.exec(image) ?? [];
  if (host !== undefined && !HOST.test(host)) return "the registry's host or port is malformed";
  const parts = path.split('/');
  if (parts.includes('')) return 'a part of its name is empty';
  // A first part with capitals is taken for a host.
  const named = host === undefined && parts.length > 1 && /[A-Z]/.test(parts[0]!) ? parts.slice(1) : parts;
  if (named.some((part) => /[A-Z]/.test(part))) return 'its name must be lowercase';
  if (!named.every((part) => PATH_PART.test(part)))
    return 'its name takes letters and digits, with ".", "_" or "-" between them';
  if (tag === '') return 'its tag is empty';
  if (tag?.includes(':')) return tag.startsWith('sha256:') ? 'a digest follows "@", not ":"' : 'it has two tags';
  if (tag !== undefined && !/^\w[\w.-]{0,127}$/.test(tag))
    return 'a tag takes up to 128 letters, digits, ".", "_" and "-"';
  if (digest === undefined) return undefined;
  const [, algorithm = '', hex = ''] = /^(\w+):([\da-f]+)$/.exec(digest) ?? [];
  return DIGEST_LENGTHS.get(algorithm) === hex.length
    ? undefined
    : 'a digest is "sha256:" and 64 lowercase hexadecimal digits';
}

/** Text that a tool or a person replaces before the manifest is applied: `ko://…`, `<image>`, `PROJECT_ID`, `_`. */
export function isImagePlaceholder(image: string): boolean {
  const hasOtherScheme = /^(?!https?:|docker:|oci:)\w+:\/\//.test(image);
  return (
    hasOtherScheme ||
    /[^\w.:/@+-]|(^|[^a-zA-Z\d])[A-Z][A-Z\d]+($|[^a-zA-Z\d])|(^|[/:])_|\.\.\./.test(image) ||
    !/[/:]/.test(image)
  );
}
