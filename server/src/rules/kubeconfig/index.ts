import { certificateData } from './certificate-data';
import { kubeconfigExpiry } from './expiry';
import { kubeconfigHeader } from './header';
import { staleCa } from './stale-ca';
import { tlsSettings } from './tls-settings';
import { wrongName } from './wrong-name';

export const kubeconfigRules = [kubeconfigHeader, tlsSettings, certificateData, kubeconfigExpiry, staleCa, wrongName];
