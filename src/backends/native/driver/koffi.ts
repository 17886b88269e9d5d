import { loadKoffi } from '../../../host/addons';

export const koffi = loadKoffi();
