import { duplicateKey } from './duplicate-key';
import { hostByAddress } from './host-by-address';
import { iniComment } from './ini-comment';
import { iniSyntax } from './ini-syntax';
import { limit } from './limit';
import { misreadNumber } from './misread-number';
import { recursiveVariable } from './recursive-variable';
import { sharedAddress } from './shared-address';
import { stringBoolean } from './string-boolean';
import { structure } from './structure';
import { undefinedGroup } from './undefined-group';
import { unquotedTemplate } from './unquoted-template';
import { unreadFile } from './unread-file';
import { varsForNothing } from './vars-for-nothing';
import { yamlInIni } from './yaml-in-ini';
import { yamlSyntax } from './yaml-syntax';

export const ansibleRules = [
  iniSyntax, yamlSyntax, unquotedTemplate, yamlInIni, structure, duplicateKey, undefinedGroup, varsForNothing, unreadFile,
  misreadNumber, stringBoolean, iniComment, recursiveVariable, sharedAddress, hostByAddress, limit,
];
