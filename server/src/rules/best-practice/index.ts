import { plainPrivateKey } from './plain-private-key';
import { readinessProbe } from './readiness-probe';
import { resourceRequests } from './resource-requests';
import { unpinnedImage } from './unpinned-image';

export const bestPracticeRules = [resourceRequests, readinessProbe, unpinnedImage, plainPrivateKey];
