import { duplicateKey } from './duplicate-key';
import { groupAsHost } from './group-as-host';
import { hostByAddress } from './host-by-address';
import { iniComment } from './ini-comment';
import { iniSyntax } from './ini-syntax';
import { limit } from './limit';
import { malformedAddress } from './malformed-address';
import { misreadNumber } from './misread-number';
import { misspeltConnection } from './misspelt-connection';
import { misspeltHost } from './misspelt-host';
import { recursiveVariable } from './recursive-variable';
import { redefinedHost } from './redefined-host';
import { sharedAddress } from './shared-address';
import { stringBoolean } from './string-boolean';
import { structure } from './structure';
import { unclosedTemplate } from './unclosed-template';
import { undefinedGroup } from './undefined-group';
import { unquotedTemplate } from './unquoted-template';
import { unreadFile } from './unread-file';
import { varsForNothing } from './vars-for-nothing';
import { yamlInIni } from './yaml-in-ini';
import { yamlSyntax } from './yaml-syntax';

export const ansibleRules = [
  iniSyntax,
  yamlSyntax,
  unquotedTemplate,
  yamlInIni,
  structure,
  duplicateKey,
  undefinedGroup,
  varsForNothing,
  unreadFile,
  misreadNumber,
  stringBoolean,
  iniComment,
  recursiveVariable,
  unclosedTemplate,
  misspeltConnection,
  sharedAddress,
  malformedAddress,
  hostByAddress,
  misspeltHost,
  redefinedHost,
  groupAsHost,
  limit,
];
