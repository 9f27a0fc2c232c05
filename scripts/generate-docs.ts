import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './lib/programs';
import { ruleReference, writePages } from './lib/rule-docs';

const folder = join(ROOT, 'docs/rules');
rmSync(folder, { recursive: true, force: true });
writePages(folder, ruleReference());
