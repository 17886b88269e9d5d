import type { Script } from '../../../host/script';

export declare const script: Script;
