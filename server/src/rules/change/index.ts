import { kubesprayFirstHost } from './kubespray-first-host';
import { kubespraySetting } from './kubespray-setting';
import { kubesprayVersion } from './kubespray-version';

export const changeRules = [kubesprayVersion, kubespraySetting, kubesprayFirstHost];
