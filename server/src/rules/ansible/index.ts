import { commentedValue } from './commented-value';
import { commentedVariable } from './commented-variable';
import { dottedName } from './dotted-name';
import { duplicateKey } from './duplicate-key';
import { groupAsHost } from './group-as-host';
import { hostBits } from './host-bits';
import { hostByAddress } from './host-by-address';
import { iniComment } from './ini-comment';
import { iniSyntax } from './ini-syntax';
import { iniValue } from './ini-value';
import { limit } from './limit';
import { malformedAddress } from './malformed-address';
import { malformedUrl } from './malformed-url';
import { misreadNumber } from './misread-number';
import { misspeltConnection } from './misspelt-connection';
import { misspeltHost } from './misspelt-host';
import { misspeltVariable } from './misspelt-variable';
import { recursiveVariable } from './recursive-variable';
import { redefinedHost } from './redefined-host';
import { repeatedSection } from './repeated-section';
import { sharedAddress } from './shared-address';
import { strayComma } from './stray-comma';
import { stringBoolean } from './string-boolean';
import { structure } from './structure';
import { templateSyntax } from './template-syntax';
import { unclosedTemplate } from './unclosed-template';
import { undefinedGroup } from './undefined-group';
import { undefinedVariable } from './undefined-variable';
import { unknownMember } from './unknown-member';
import { unquotedTemplate } from './unquoted-template';
import { unreadFile } from './unread-file';
import { varsForNothing } from './vars-for-nothing';
import { wrongShape } from './wrong-shape';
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
  undefinedVariable,
  wrongShape,
  templateSyntax,
  misspeltVariable,
  dottedName,
  iniValue,
  repeatedSection,
  commentedValue,
  strayComma,
  malformedUrl,
  hostBits,
  commentedVariable,
  unknownMember,
  limit,
];
