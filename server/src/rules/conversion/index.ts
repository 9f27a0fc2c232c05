import { conversionService } from './service';

export const conversionRules = [conversionService];
