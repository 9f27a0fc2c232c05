export { parse as parseJson, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';
