// Made by scripts/fit-series.mjs.

// (exp(x) - 1 - x) / x^2, for x from -0.35 to 0.351
float __exp_series(float x) {
  float p = 1.3932002e-3;
  p = __op_mad(p, x, 8.363858e-3);
  p = __op_mad(p, x, 4.1666504e-2);
  p = __op_mad(p, x, 1.6666573e-1);
  p = __op_mad(p, x, 5.00000e-1);
  return p;
}
constant double __exp_terms_series[11] = {5e-1, 1.666666666666667e-1, 4.1666666666666685e-2, 8.333333333325461e-3, 1.3888888888874294e-3, 1.9841269877150675e-4, 2.4801587350585186e-5, 2.755725247844592e-6, 2.7557247094419095e-7, 2.5106419216234764e-8, 2.0924395459525785e-9};
@if softDoubles
double __exp_series(double x) {
  double p = __exp_terms_series[10];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 9; k >= 0; k--) p = __op_mad(p, x, __exp_terms_series[k]);
  return p;
}

double __exp_series(double x) {
  double p = 2.0924395459525785e-9;
  p = __op_mad(p, x, 2.5106419216234764e-8);
  p = __op_mad(p, x, 2.7557247094419095e-7);
  p = __op_mad(p, x, 2.755725247844592e-6);
  p = __op_mad(p, x, 2.4801587350585186e-5);
  p = __op_mad(p, x, 1.9841269877150675e-4);
  p = __op_mad(p, x, 1.3888888888874294e-3);
  p = __op_mad(p, x, 8.333333333325461e-3);
  p = __op_mad(p, x, 4.1666666666666685e-2);
  p = __op_mad(p, x, 1.666666666666667e-1);
  p = __op_mad(p, x, 5e-1);
  return p;
}

// (exp(x) - 1 - x) / x^2, for x from -0.35 to 0.7
float __expm1_series(float x) {
  float p = 2.2762695e-4;
  p = __op_mad(p, x, 1.3870482e-3);
  p = __op_mad(p, x, 8.328291e-3);
  p = __op_mad(p, x, 4.1667227e-2);
  p = __op_mad(p, x, 1.6666687e-1);
  p = __op_mad(p, x, 5.00000e-1);
  return p;
}
constant double __expm1_terms_series[12] = {5e-1, 1.666666666666667e-1, 4.166666666666616e-2, 8.333333333328282e-3, 1.3888888889174895e-3, 1.9841269852391758e-4, 2.480158668790134e-5, 2.7557313145550243e-6, 2.755786992297887e-7, 2.5048923843072704e-8, 2.07164765787422e-9, 1.873411070079441e-10};
@if softDoubles
double __expm1_series(double x) {
  double p = __expm1_terms_series[11];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 10; k >= 0; k--) p = __op_mad(p, x, __expm1_terms_series[k]);
  return p;
}

double __expm1_series(double x) {
  double p = 1.873411070079441e-10;
  p = __op_mad(p, x, 2.07164765787422e-9);
  p = __op_mad(p, x, 2.5048923843072704e-8);
  p = __op_mad(p, x, 2.755786992297887e-7);
  p = __op_mad(p, x, 2.7557313145550243e-6);
  p = __op_mad(p, x, 2.480158668790134e-5);
  p = __op_mad(p, x, 1.9841269852391758e-4);
  p = __op_mad(p, x, 1.3888888889174895e-3);
  p = __op_mad(p, x, 8.333333333328282e-3);
  p = __op_mad(p, x, 4.166666666666616e-2);
  p = __op_mad(p, x, 1.666666666666667e-1);
  p = __op_mad(p, x, 5e-1);
  return p;
}

// (log(1 + x) - x) / x^2, for x from -0.293 to 0.414
float __log_series(float x) {
  float p = -7.673641e-2;
  p = __op_mad(p, x, 1.2722673e-1);
  p = __op_mad(p, x, -1.3127555e-1);
  p = __op_mad(p, x, 1.4204855e-1);
  p = __op_mad(p, x, -1.6626646e-1);
  p = __op_mad(p, x, 2.0001234e-1);
  p = __op_mad(p, x, -2.500078e-1);
  p = __op_mad(p, x, 3.333333e-1);
  p = __op_mad(p, x, -4.9999997e-1);
  return p;
}
constant double __log_terms_series[21] = {-5e-1, 3.333333333333337e-1, -2.4999999999999434e-1, 1.9999999999975535e-1, -1.6666666666809152e-1, 1.4285714290226392e-1, -1.2499999988229632e-1, 1.111111072996344e-1, -1.0000000293648051e-1, 9.090926519529235e-2, -8.333341859605121e-2, 7.691846251495121e-2, -7.142178144931366e-2, 6.673746435165462e-2, -6.266871141028912e-2, 5.825070238646302e-2, -5.349238997325343e-2, 5.408138175300363e-2, -6.207496038793951e-2, 5.647814073538772e-2, -2.4326174918214368e-2};
@if softDoubles
double __log_series(double x) {
  double p = __log_terms_series[20];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 19; k >= 0; k--) p = __op_mad(p, x, __log_terms_series[k]);
  return p;
}

double __log_series(double x) {
  double p = -2.4326174918214368e-2;
  p = __op_mad(p, x, 5.647814073538772e-2);
  p = __op_mad(p, x, -6.207496038793951e-2);
  p = __op_mad(p, x, 5.408138175300363e-2);
  p = __op_mad(p, x, -5.349238997325343e-2);
  p = __op_mad(p, x, 5.825070238646302e-2);
  p = __op_mad(p, x, -6.266871141028912e-2);
  p = __op_mad(p, x, 6.673746435165462e-2);
  p = __op_mad(p, x, -7.142178144931366e-2);
  p = __op_mad(p, x, 7.691846251495121e-2);
  p = __op_mad(p, x, -8.333341859605121e-2);
  p = __op_mad(p, x, 9.090926519529235e-2);
  p = __op_mad(p, x, -1.0000000293648051e-1);
  p = __op_mad(p, x, 1.111111072996344e-1);
  p = __op_mad(p, x, -1.2499999988229632e-1);
  p = __op_mad(p, x, 1.4285714290226392e-1);
  p = __op_mad(p, x, -1.6666666666809152e-1);
  p = __op_mad(p, x, 1.9999999999975535e-1);
  p = __op_mad(p, x, -2.4999999999999434e-1);
  p = __op_mad(p, x, 3.333333333333337e-1);
  p = __op_mad(p, x, -5e-1);
  return p;
}

// (log(1 + x) - x) / x^2, for x from -0.25 to 0.5
float __log1p_series(float x) {
  float p = 3.944223e-2;
  p = __op_mad(p, x, -9.291869e-2);
  p = __op_mad(p, x, 1.1716111e-1);
  p = __op_mad(p, x, -1.2699309e-1);
  p = __op_mad(p, x, 1.4270462e-1);
  p = __op_mad(p, x, -1.6656667e-1);
  p = __op_mad(p, x, 1.9999926e-1);
  p = __op_mad(p, x, -2.5000152e-1);
  p = __op_mad(p, x, 3.3333334e-1);
  p = __op_mad(p, x, -5.00000e-1);
  return p;
}
constant double __log1p_terms_series[22] = {-5e-1, 3.3333333333333326e-1, -2.49999999999999e-1, 2.000000000000452e-1, -1.6666666666706825e-1, 1.4285714284925635e-1, -1.2499999993532615e-1, 1.1111111168253159e-1, -1.0000000523218086e-1, 9.090907311649779e-2, -8.333310262583099e-2, 7.692315523907348e-2, -7.143414264232219e-2, 6.667615567331286e-2, -6.243436685925634e-2, 5.857633523624539e-2, -5.5701974995228956e-2, 5.4874595448649116e-2, -5.3719612592814284e-2, 4.44861624023855e-2, -2.4776325622042628e-2, 6.5232063945745026e-3};
@if softDoubles
double __log1p_series(double x) {
  double p = __log1p_terms_series[21];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 20; k >= 0; k--) p = __op_mad(p, x, __log1p_terms_series[k]);
  return p;
}

double __log1p_series(double x) {
  double p = 6.5232063945745026e-3;
  p = __op_mad(p, x, -2.4776325622042628e-2);
  p = __op_mad(p, x, 4.44861624023855e-2);
  p = __op_mad(p, x, -5.3719612592814284e-2);
  p = __op_mad(p, x, 5.4874595448649116e-2);
  p = __op_mad(p, x, -5.5701974995228956e-2);
  p = __op_mad(p, x, 5.857633523624539e-2);
  p = __op_mad(p, x, -6.243436685925634e-2);
  p = __op_mad(p, x, 6.667615567331286e-2);
  p = __op_mad(p, x, -7.143414264232219e-2);
  p = __op_mad(p, x, 7.692315523907348e-2);
  p = __op_mad(p, x, -8.333310262583099e-2);
  p = __op_mad(p, x, 9.090907311649779e-2);
  p = __op_mad(p, x, -1.0000000523218086e-1);
  p = __op_mad(p, x, 1.1111111168253159e-1);
  p = __op_mad(p, x, -1.2499999993532615e-1);
  p = __op_mad(p, x, 1.4285714284925635e-1);
  p = __op_mad(p, x, -1.6666666666706825e-1);
  p = __op_mad(p, x, 2.000000000000452e-1);
  p = __op_mad(p, x, -2.49999999999999e-1);
  p = __op_mad(p, x, 3.3333333333333326e-1);
  p = __op_mad(p, x, -5e-1);
  return p;
}

// (atanh(s) - s - s^3 / 3) / s^5 at x = s^2, for x from 0 to 0.0295
float __atanh_series(float x) {
  float p = 1.1524982e-1;
  p = __op_mad(p, x, 1.4281099e-1);
  p = __op_mad(p, x, 2.0000008e-1);
  return p;
}
constant double __atanh_terms_series[8] = {2e-1, 1.428571428571469e-1, 1.111111111082441e-1, 9.090909168496285e-2, 7.692297395881176e-2, 6.667406985646002e-2, 5.8529940782504536e-2, 5.862885610905572e-2};
@if softDoubles
double __atanh_series(double x) {
  double p = __atanh_terms_series[7];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 6; k >= 0; k--) p = __op_mad(p, x, __atanh_terms_series[k]);
  return p;
}

double __atanh_series(double x) {
  double p = 5.862885610905572e-2;
  p = __op_mad(p, x, 5.8529940782504536e-2);
  p = __op_mad(p, x, 6.667406985646002e-2);
  p = __op_mad(p, x, 7.692297395881176e-2);
  p = __op_mad(p, x, 9.090909168496285e-2);
  p = __op_mad(p, x, 1.111111111082441e-1);
  p = __op_mad(p, x, 1.428571428571469e-1);
  p = __op_mad(p, x, 2e-1);
  return p;
}

// (sin(s) - s) / s^3 at x = s^2, for x from 0 to 0.63
float __sin_series(float x) {
  float p = -1.9582524e-4;
  p = __op_mad(p, x, 8.332723e-3);
  p = __op_mad(p, x, -1.6666664e-1);
  return p;
}
constant double __sin_terms_series[7] = {-1.6666666666666666e-1, 8.333333333333331e-3, -1.9841269841264534e-4, 2.7557319218930736e-6, -2.5052106092079693e-8, 1.6058509605642e-10, -7.585413158756367e-13};
@if softDoubles
double __sin_series(double x) {
  double p = __sin_terms_series[6];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 5; k >= 0; k--) p = __op_mad(p, x, __sin_terms_series[k]);
  return p;
}

double __sin_series(double x) {
  double p = -7.585413158756367e-13;
  p = __op_mad(p, x, 1.6058509605642e-10);
  p = __op_mad(p, x, -2.5052106092079693e-8);
  p = __op_mad(p, x, 2.7557319218930736e-6);
  p = __op_mad(p, x, -1.9841269841264534e-4);
  p = __op_mad(p, x, 8.333333333333331e-3);
  p = __op_mad(p, x, -1.6666666666666666e-1);
  return p;
}

// (cos(s) - 1) / s^2 at x = s^2, for x from 0 to 0.63
float __cos_series(float x) {
  float p = 2.4456634e-5;
  p = __op_mad(p, x, -1.3887533e-3);
  p = __op_mad(p, x, 4.166665e-2);
  p = __op_mad(p, x, -5.00000e-1);
  return p;
}
constant double __cos_terms_series[7] = {-5e-1, 4.166666666666663e-2, -1.3888888888879873e-3, 2.480158729299975e-5, -2.75573153279315e-7, 2.0875849349298763e-9, -1.136581791379512e-11};
@if softDoubles
double __cos_series(double x) {
  double p = __cos_terms_series[6];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 5; k >= 0; k--) p = __op_mad(p, x, __cos_terms_series[k]);
  return p;
}

double __cos_series(double x) {
  double p = -1.136581791379512e-11;
  p = __op_mad(p, x, 2.0875849349298763e-9);
  p = __op_mad(p, x, -2.75573153279315e-7);
  p = __op_mad(p, x, 2.480158729299975e-5);
  p = __op_mad(p, x, -1.3888888888879873e-3);
  p = __op_mad(p, x, 4.166666666666663e-2);
  p = __op_mad(p, x, -5e-1);
  return p;
}

// (tan(s) - s) / s^3 at x = s^2, for x from 0 to 0.63
float __tan_series(float x) {
  float p = 3.933127e-3;
  p = __op_mad(p, x, 1.0320576e-3);
  p = __op_mad(p, x, 1.0059107e-2);
  p = __op_mad(p, x, 2.1593183e-2);
  p = __op_mad(p, x, 5.3998053e-2);
  p = __op_mad(p, x, 1.3333215e-1);
  p = __op_mad(p, x, 3.3333334e-1);
  return p;
}

// (asin(s) - s) / s^3 at x = s^2, for x from 0 to 0.33
float __asin_series(float x) {
  float p = 4.297109e-2;
  p = __op_mad(p, x, 1.1098293e-2);
  p = __op_mad(p, x, 3.2470208e-2);
  p = __op_mad(p, x, 4.4474456e-2);
  p = __op_mad(p, x, 7.500486e-2);
  p = __op_mad(p, x, 1.6666664e-1);
  return p;
}
constant double __asin_terms_series[15] = {1.6666666666666669e-1, 7.499999999999134e-2, 4.4642857144810304e-2, 3.0381944271134383e-2, 2.2372167117728832e-2, 1.735254140064879e-2, 1.3968869604319365e-2, 1.1502254833591212e-2, 1.0189271464580766e-2, 5.766360530636907e-3, 1.8754475162660395e-2, -2.8451586438258434e-2, 7.732531192904958e-2, -8.552574947766578e-2, 6.168498146036982e-2};
@if softDoubles
double __asin_series(double x) {
  double p = __asin_terms_series[14];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 13; k >= 0; k--) p = __op_mad(p, x, __asin_terms_series[k]);
  return p;
}

double __asin_series(double x) {
  double p = 6.168498146036982e-2;
  p = __op_mad(p, x, -8.552574947766578e-2);
  p = __op_mad(p, x, 7.732531192904958e-2);
  p = __op_mad(p, x, -2.8451586438258434e-2);
  p = __op_mad(p, x, 1.8754475162660395e-2);
  p = __op_mad(p, x, 5.766360530636907e-3);
  p = __op_mad(p, x, 1.0189271464580766e-2);
  p = __op_mad(p, x, 1.1502254833591212e-2);
  p = __op_mad(p, x, 1.3968869604319365e-2);
  p = __op_mad(p, x, 1.735254140064879e-2);
  p = __op_mad(p, x, 2.2372167117728832e-2);
  p = __op_mad(p, x, 3.0381944271134383e-2);
  p = __op_mad(p, x, 4.4642857144810304e-2);
  p = __op_mad(p, x, 7.499999999999134e-2);
  p = __op_mad(p, x, 1.6666666666666669e-1);
  return p;
}

// (atan(s) - s) / s^3 at x = s^2, for x from 0 to 1
float __atan_series(float x) {
  float p = -2.3869972e-3;
  p = __op_mad(p, x, 1.3507771e-2);
  p = __op_mad(p, x, -3.587154e-2);
  p = __op_mad(p, x, 6.250169e-2);
  p = __op_mad(p, x, -8.65688e-2);
  p = __op_mad(p, x, 1.10337645e-1);
  p = __op_mad(p, x, -1.4278568e-1);
  p = __op_mad(p, x, 1.999974e-1);
  p = __op_mad(p, x, -3.333333e-1);
  return p;
}
constant double __atan_terms_series[21] = {-3.333333333333333e-1, 1.9999999999999554e-1, -1.4285714285648404e-1, 1.1111111107234799e-1, -9.090908969557403e-2, 7.692305354678655e-2, -6.666636435777692e-2, 5.882074956371294e-2, -5.261265735709454e-2, 4.752086773576656e-2, -4.308119655330471e-2, 3.872640214042632e-2, -3.3750132001619734e-2, 2.7567942297344675e-2, -2.0238706986393514e-2, 1.2756172907694296e-2, -6.575683344151698e-3, 2.6229778919060888e-3, -7.51847252697382e-4, 1.368724853148122e-4, -1.183250541755569e-5};
@if softDoubles
double __atan_series(double x) {
  double p = __atan_terms_series[20];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 19; k >= 0; k--) p = __op_mad(p, x, __atan_terms_series[k]);
  return p;
}

double __atan_series(double x) {
  double p = -1.183250541755569e-5;
  p = __op_mad(p, x, 1.368724853148122e-4);
  p = __op_mad(p, x, -7.51847252697382e-4);
  p = __op_mad(p, x, 2.6229778919060888e-3);
  p = __op_mad(p, x, -6.575683344151698e-3);
  p = __op_mad(p, x, 1.2756172907694296e-2);
  p = __op_mad(p, x, -2.0238706986393514e-2);
  p = __op_mad(p, x, 2.7567942297344675e-2);
  p = __op_mad(p, x, -3.3750132001619734e-2);
  p = __op_mad(p, x, 3.872640214042632e-2);
  p = __op_mad(p, x, -4.308119655330471e-2);
  p = __op_mad(p, x, 4.752086773576656e-2);
  p = __op_mad(p, x, -5.261265735709454e-2);
  p = __op_mad(p, x, 5.882074956371294e-2);
  p = __op_mad(p, x, -6.666636435777692e-2);
  p = __op_mad(p, x, 7.692305354678655e-2);
  p = __op_mad(p, x, -9.090908969557403e-2);
  p = __op_mad(p, x, 1.1111111107234799e-1);
  p = __op_mad(p, x, -1.4285714285648404e-1);
  p = __op_mad(p, x, 1.9999999999999554e-1);
  p = __op_mad(p, x, -3.333333333333333e-1);
  return p;
}

// (sinh(s) - s) / s^3 at x = s^2, for x from 0 to 1
float __sinh_series(float x) {
  float p = 2.8062802e-6;
  p = __op_mad(p, x, 1.9838102e-4);
  p = __op_mad(p, x, 8.333339e-3);
  p = __op_mad(p, x, 1.6666667e-1);
  return p;
}
constant double __sinh_terms_series[7] = {1.6666666666666666e-1, 8.333333333333299e-3, 1.9841269841324198e-4, 2.7557319191381816e-6, 2.5052117695907823e-8, 1.6057679623801638e-10, 7.746178593018827e-13};
@if softDoubles
double __sinh_series(double x) {
  double p = __sinh_terms_series[6];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 5; k >= 0; k--) p = __op_mad(p, x, __sinh_terms_series[k]);
  return p;
}

double __sinh_series(double x) {
  double p = 7.746178593018827e-13;
  p = __op_mad(p, x, 1.6057679623801638e-10);
  p = __op_mad(p, x, 2.5052117695907823e-8);
  p = __op_mad(p, x, 2.7557319191381816e-6);
  p = __op_mad(p, x, 1.9841269841324198e-4);
  p = __op_mad(p, x, 8.333333333333299e-3);
  p = __op_mad(p, x, 1.6666666666666666e-1);
  return p;
}

// (tanh(s) - s) / s^3 at x = s^2, for x from 0 to 0.4
float __tanh_series(float x) {
  float p = -6.045165e-3;
  p = __op_mad(p, x, 2.096133e-2);
  p = __op_mad(p, x, -5.3843264e-2);
  p = __op_mad(p, x, 1.3332719e-1);
  p = __op_mad(p, x, -3.3333328e-1);
  return p;
}
constant double __tanh_terms_series[12] = {-3.333333333333333e-1, 1.333333333333296e-1, -5.396825396781054e-2, 2.1869488515352347e-2, -8.863235024306106e-3, 3.592120760870841e-3, -1.4557676940659455e-3, 5.89622148687206e-4, -2.374675659822325e-4, 9.23274970808537e-5, -3.092912547386467e-5, 6.3543408148597184e-6};
@if softDoubles
double __tanh_series(double x) {
  double p = __tanh_terms_series[11];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 10; k >= 0; k--) p = __op_mad(p, x, __tanh_terms_series[k]);
  return p;
}

double __tanh_series(double x) {
  double p = 6.3543408148597184e-6;
  p = __op_mad(p, x, -3.092912547386467e-5);
  p = __op_mad(p, x, 9.23274970808537e-5);
  p = __op_mad(p, x, -2.374675659822325e-4);
  p = __op_mad(p, x, 5.89622148687206e-4);
  p = __op_mad(p, x, -1.4557676940659455e-3);
  p = __op_mad(p, x, 3.592120760870841e-3);
  p = __op_mad(p, x, -8.863235024306106e-3);
  p = __op_mad(p, x, 2.1869488515352347e-2);
  p = __op_mad(p, x, -5.396825396781054e-2);
  p = __op_mad(p, x, 1.333333333333296e-1);
  p = __op_mad(p, x, -3.333333333333333e-1);
  return p;
}

// erf(s) / s at x = s^2, for x from 0 to 1
float __erf_series(float x) {
  float p = -5.64806e-4;
  p = __op_mad(p, x, 4.921762e-3);
  p = __op_mad(p, x, -2.6715055e-2);
  p = __op_mad(p, x, 1.1280317e-1);
  p = __op_mad(p, x, -3.7612343e-1);
  p = __op_mad(p, x, 1.1283791e+0);
  return p;
}
constant double __erf_terms_series[12] = {1.1283791670955126e+0, -3.7612638903183543e-1, 1.1283791670945006e-1, -2.686617064323777e-2, 5.2239776071164225e-3, -8.548325975389692e-4, 1.2055294904839707e-4, -1.492473690741966e-5, 1.6447424703317362e-6, -1.6208483801871705e-7, 1.3720064546777686e-8, -7.795898827002142e-10};
@if softDoubles
double __erf_series(double x) {
  double p = __erf_terms_series[11];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 10; k >= 0; k--) p = __op_mad(p, x, __erf_terms_series[k]);
  return p;
}

double __erf_series(double x) {
  double p = -7.795898827002142e-10;
  p = __op_mad(p, x, 1.3720064546777686e-8);
  p = __op_mad(p, x, -1.6208483801871705e-7);
  p = __op_mad(p, x, 1.6447424703317362e-6);
  p = __op_mad(p, x, -1.492473690741966e-5);
  p = __op_mad(p, x, 1.2055294904839707e-4);
  p = __op_mad(p, x, -8.548325975389692e-4);
  p = __op_mad(p, x, 5.2239776071164225e-3);
  p = __op_mad(p, x, -2.686617064323777e-2);
  p = __op_mad(p, x, 1.1283791670945006e-1);
  p = __op_mad(p, x, -3.7612638903183543e-1);
  p = __op_mad(p, x, 1.1283791670955126e+0);
  return p;
}

// log2(erfc(1 + x)), for x from 0 to 3
float __erf_tail_series(float x) {
  float p = -1.914797e-5;
  p = __op_mad(p, x, 3.2320767e-4);
  p = __op_mad(p, x, -2.610483e-3);
  p = __op_mad(p, x, 1.4041084e-2);
  p = __op_mad(p, x, -5.9599657e-2);
  p = __op_mad(p, x, -1.2164865e+0);
  p = __op_mad(p, x, -3.8072052e+0);
  p = __op_mad(p, x, -2.6684172e+0);
  return p;
}

// erfc(s) exp(s^2) (1 + 2s) at x = (s - 3) / (s + 3), for x from -0.72 to 0.81
float __erfc_series(float x) {
  float p = -6.5504346e-4;
  p = __op_mad(p, x, 1.759628e-3);
  p = __op_mad(p, x, 2.4884955e-3);
  p = __op_mad(p, x, -2.3713939e-2);
  p = __op_mad(p, x, 6.83109e-2);
  p = __op_mad(p, x, -1.1928378e-1);
  p = __op_mad(p, x, 1.2964568e-1);
  p = __op_mad(p, x, -4.7561664e-2);
  p = __op_mad(p, x, -1.3562115e-1);
  p = __op_mad(p, x, 1.253008e+0);
  return p;
}
constant double __erfc_terms_series[22] = {1.2530080582697296e+0, -1.3562110612458136e-1, -4.75622943534504e-2, 1.2964515870278576e-1, -1.192736634153364e-1, 6.830802734299232e-2, -2.3770514917710026e-2, 2.5293918338891524e-3, 1.888690342133627e-3, -7.798324497182811e-4, -1.0515961713183038e-4, 1.2510041733466596e-4, 4.948286050867769e-6, -2.010456038851426e-5, -7.265672930655165e-7, 3.4817806731782856e-6, 3.439509454497199e-7, -6.298001063739035e-7, -1.2083636652948417e-7, 1.1146158678991786e-7, 2.2568826579114083e-8, -1.5216330331407634e-8};
@if softDoubles
double __erfc_series(double x) {
  double p = __erfc_terms_series[21];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 20; k >= 0; k--) p = __op_mad(p, x, __erfc_terms_series[k]);
  return p;
}

double __erfc_series(double x) {
  double p = -1.5216330331407634e-8;
  p = __op_mad(p, x, 2.2568826579114083e-8);
  p = __op_mad(p, x, 1.1146158678991786e-7);
  p = __op_mad(p, x, -1.2083636652948417e-7);
  p = __op_mad(p, x, -6.298001063739035e-7);
  p = __op_mad(p, x, 3.439509454497199e-7);
  p = __op_mad(p, x, 3.4817806731782856e-6);
  p = __op_mad(p, x, -7.265672930655165e-7);
  p = __op_mad(p, x, -2.010456038851426e-5);
  p = __op_mad(p, x, 4.948286050867769e-6);
  p = __op_mad(p, x, 1.2510041733466596e-4);
  p = __op_mad(p, x, -1.0515961713183038e-4);
  p = __op_mad(p, x, -7.798324497182811e-4);
  p = __op_mad(p, x, 1.888690342133627e-3);
  p = __op_mad(p, x, 2.5293918338891524e-3);
  p = __op_mad(p, x, -2.3770514917710026e-2);
  p = __op_mad(p, x, 6.830802734299232e-2);
  p = __op_mad(p, x, -1.192736634153364e-1);
  p = __op_mad(p, x, 1.2964515870278576e-1);
  p = __op_mad(p, x, -4.75622943534504e-2);
  p = __op_mad(p, x, -1.3562110612458136e-1);
  p = __op_mad(p, x, 1.2530080582697296e+0);
  return p;
}

// (1 / gamma(1 + x) - 1) / x, for x from -0.5 to 0.501
float __gamma_series(float x) {
  float p = -1.1021496e-3;
  p = __op_mad(p, x, 7.1077556e-3);
  p = __op_mad(p, x, -9.631628e-3);
  p = __op_mad(p, x, -4.2180173e-2);
  p = __op_mad(p, x, 1.6653907e-1);
  p = __op_mad(p, x, -4.2003516e-2);
  p = __op_mad(p, x, -6.5587807e-1);
  p = __op_mad(p, x, 5.772157e-1);
  return p;
}
constant double __gamma_terms_series[15] = {5.772156649015329e-1, -6.558780715202536e-1, -4.200263503409524e-2, 1.665386113822485e-1, -4.219773455553906e-2, -9.62197152602389e-3, 7.218943246359188e-3, -1.1651676270734105e-3, -2.152416675384141e-4, 1.2805062576241944e-4, -2.013492420626372e-5, -1.252285191040146e-6, 1.1334108998030074e-6, -2.00881930211653e-7, 5.048967514201092e-9};
@if softDoubles
double __gamma_series(double x) {
  double p = __gamma_terms_series[14];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 13; k >= 0; k--) p = __op_mad(p, x, __gamma_terms_series[k]);
  return p;
}

double __gamma_series(double x) {
  double p = 5.048967514201092e-9;
  p = __op_mad(p, x, -2.00881930211653e-7);
  p = __op_mad(p, x, 1.1334108998030074e-6);
  p = __op_mad(p, x, -1.252285191040146e-6);
  p = __op_mad(p, x, -2.013492420626372e-5);
  p = __op_mad(p, x, 1.2805062576241944e-4);
  p = __op_mad(p, x, -2.152416675384141e-4);
  p = __op_mad(p, x, -1.1651676270734105e-3);
  p = __op_mad(p, x, 7.218943246359188e-3);
  p = __op_mad(p, x, -9.62197152602389e-3);
  p = __op_mad(p, x, -4.219773455553906e-2);
  p = __op_mad(p, x, 1.665386113822485e-1);
  p = __op_mad(p, x, -4.200263503409524e-2);
  p = __op_mad(p, x, -6.558780715202536e-1);
  p = __op_mad(p, x, 5.772156649015329e-1);
  return p;
}

// s times the error of Stirling's formula for log(gamma(s)) at x = 1 / s^2, for x from 0.00001 to 0.0156
float __stirling_series(float x) {
  float p = -2.765494e-3;
  p = __op_mad(p, x, 8.3333306e-2);
  return p;
}
constant double __stirling_terms_series[7] = {8.333333333333333e-2, -2.7777777777739255e-3, 7.936507897204805e-4, -5.952365775268039e-4, 8.414693429733378e-4, -1.8903450759281148e-3, 5.065160056304088e-3};
@if softDoubles
double __stirling_series(double x) {
  double p = __stirling_terms_series[6];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = 5; k >= 0; k--) p = __op_mad(p, x, __stirling_terms_series[k]);
  return p;
}

double __stirling_series(double x) {
  double p = 5.065160056304088e-3;
  p = __op_mad(p, x, -1.8903450759281148e-3);
  p = __op_mad(p, x, 8.414693429733378e-4);
  p = __op_mad(p, x, -5.952365775268039e-4);
  p = __op_mad(p, x, 7.936507897204805e-4);
  p = __op_mad(p, x, -2.7777777777739255e-3);
  p = __op_mad(p, x, 8.333333333333333e-2);
  return p;
}

// The bits of 2 / pi, after a word of zeros. For floats, the four words that start at each word.
constant uint4 __two_over_pi_series[5] = {(uint4)(0, 0xa2f9836e, 0x4e441529, 0xfc2757d1), (uint4)(0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0), (uint4)(0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599), (uint4)(0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041), (uint4)(0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab)};
constant ulong __long_two_over_pi_series[20] = {0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
