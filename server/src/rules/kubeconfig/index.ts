import { certificateData } from './certificate-data';
import { kubeconfigExpiry } from './expiry';
import { tlsSettings } from './tls-settings';

export const kubeconfigRules = [tlsSettings, certificateData, kubeconfigExpiry];
