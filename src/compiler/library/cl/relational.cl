// Relational functions. Floats are classified by their bits, because GPU drivers assume that NaN never occurs.
// Doubles always keep IEEE 754, and where they are the processor's a comparison is the cheaper test.

uint __magnitude(float x) { return as_uint(x) & 0x7fffffffu; }
ulong __magnitude(double x) { return as_ulong(x) & 0x7fffffffffffffffUL; }

@if softDoubles
bool __within(double x, double limit) { return __magnitude(x) < as_ulong(limit); }
@lanes mask
int isnan(double x) { return __magnitude(x) > 0x7ffUL << 52; }
int isinf(double x) { return __magnitude(x) == 0x7ffUL << 52; }
int isfinite(double x) { return __magnitude(x) < 0x7ffUL << 52; }

// Whether |x| < limit; never for a NaN.
bool __within(float x, float limit) { return __magnitude(x) < as_uint(limit); }
bool __within(double x, double limit) { return __op_abs(x) < limit; }

@lanes mask
int isnan(float x) { return __magnitude(x) > 0x7f800000u; }
int isinf(float x) { return __magnitude(x) == 0x7f800000u; }
int isfinite(float x) { return __magnitude(x) < 0x7f800000u; }
int isnan(double x) { return x != x; }
int isinf(double x) { return __op_abs(x) == INFINITY; }
int isfinite(double x) { return __op_abs(x) < INFINITY; }

@for T: floats
@lanes mask
int isnormal($T x) { return isfinite(x) & !__within(x, ${T.min}); }
int signbit($T x) { return as_${T.signed}(x) < 0; }
int isunordered($T x, $T y) { return isnan(x) | isnan(y); }
int isordered($T x, $T y) { return !isunordered(x, y); }
int isnotequal($T x, $T y) { return isunordered(x, y) | (x != y); }
@for NAME OP: equal ==, greater >, greaterequal >=, less <, lessequal <=, lessgreater !=
int is$NAME($T x, $T y) { return isordered(x, y) & (x $OP y); }

@for T: signed
int any($T x) { return x < 0; }
int all($T x) { return x < 0; }
@for N: widths
int any($T$N x) { return ([[| x.s$I]]) < 0; }
int all($T$N x) { return ([[& x.s$I]]) < 0; }

@for T: integers
@lanes
$T bitselect($T a, $T b, $T mask) { return a ^ ((a ^ b) & mask); }

@for T: floats
@lanes
$T bitselect($T a, $T b, $T mask) {
  return as_$T(bitselect(as_${T.unsigned}(a), as_${T.unsigned}(b), as_${T.unsigned}(mask)));
}

@for T: scalars
$T select($T a, $T b, ${T.signed} choice) { return choice ? b : a; }
$T select($T a, $T b, ${T.unsigned} choice) { return choice ? b : a; }
@for N: widths
$T$N select($T$N a, $T$N b, ${T.signed}$N choice) { return ($T$N)([[($T)(choice.s$I < 0 ? b.s$I : a.s$I)]]); }
$T$N select($T$N a, $T$N b, ${T.unsigned}$N choice) { return select(a, b, as_${T.signed}$N(choice)); }
