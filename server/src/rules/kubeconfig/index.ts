import { certificateData } from './certificate-data';
import { kubeconfigExpiry } from './expiry';
import { kubeconfigHeader } from './header';
import { tlsSettings } from './tls-settings';

export const kubeconfigRules = [kubeconfigHeader, tlsSettings, certificateData, kubeconfigExpiry];
