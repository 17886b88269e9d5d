import { type Translation, translate } from 'strictcl/compiler';

const translation: Translation = translate('', {
  localSize: [8, 8],
  assume: { tile: 64, image: 'r32float' },
});
export const line: number | undefined = translation.diagnostics[0]?.location?.line;
export const tables = translation.kernels[0].bindings.map((each) =>
  each.holds === 'constants' ? each.words : [],
);

// @ts-expect-error: there is no such format
translate('', { assume: { image: 'rgb8' } });
// @ts-expect-error: there is no such option
translate('', { local: 8 });
