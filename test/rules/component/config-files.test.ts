import { familyTester } from '../../support/family-tester';
import { AUDIT_FILES, ENCRYPTION_FILES } from './config-files';

const test = familyTester('component', 'config.yaml');
const asErrors = (files) =>
  Object.fromEntries(Object.entries(files).map(([title, text]) => [title, { text, severity: 'error' }]));
const withKey = (secret) => ENCRYPTION_FILES['a short key'].replace(/«.*»/, secret);

test('encryption-config', {
  ...asErrors(ENCRYPTION_FILES),
  'is quiet about a key that is filled in later': withKey('"${KEY}"'),
  'only notes a key that was taken out': { text: withKey('«REDACTED»'), severity: 'info' },
  'gives the length and never the key': {
    text: withKey('«aHVudGVyMg==»'),
    message: /^This key has 7 bytes, but aescbc takes 16, 24 or 32/,
  },
});

test('audit-policy', asErrors(AUDIT_FILES));
