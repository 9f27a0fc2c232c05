export { parse as parseToml, TomlError } from 'smol-toml';
