// What a mutation may write. Members of one family can stand in for each other, which keeps many mutants valid.
const words = (text) => text.trim().split(/\s+/);

const scalars = words('char uchar short ushort int uint long ulong float double half');
export const types = [
  ...scalars.flatMap((name) => [name, name, name, ...[2, 3, 4, 8, 16].map((lanes) => name + lanes)]),
  ...words('bool void size_t ptrdiff_t event_t sampler_t image1d_t image2d_t image3d_t atomic_int unsigned'),
];

export const numbers = words(`
  0 1 2 3 7 31 32 33 63 64 255 256 65536 1000000 2147483647 2147483648 4294967295u 4294967296 0x7fffffffffffffff
  0xffffffffffffffff 18446744073709551616 (-1) (-2147483647-1) 0.0f -0.0f 0.5 1e38f 1e39f 1e-45f 1e400 0x1p-149f 1.0h
  09 0x 1e 'a' '\\xff' '' "" "%s" NAN INFINITY NULL true`);

export const operators = words(
  '+ - * / % << >> & | ^ && || < > <= >= == != , = += -= *= /= %= <<= >>= &= ^=',
);

export const families = [
  types,
  operators,
  words('global local constant private generic const volatile static extern typedef inline kernel restrict'),
  words('read_only write_only read_write'),
  words('if while switch for do else'),
  words('x y z w xy xyz xyzw wzyx xx lo hi even odd s0 s3 sF'),
  words(
    'get_global_id get_local_id get_group_id get_local_size get_global_size get_num_groups get_global_offset',
  ),
  words(
    'sqrt rsqrt exp log sin tan fabs abs clz popcount floor isnan length normalize any as_int convert_long_sat',
  ),
  words(
    'min max pow fmod ldexp rotate mul_hi add_sat upsample dot shuffle vload4 vload_half atomic_add atomic_xchg',
  ),
  words(
    'clamp mad fma mix select bitselect vstore2 atomic_cmpxchg read_imagef read_imagei write_imagef remquo',
  ),
];

export const punctuation = [
  ...words(
    '( ) [ ] { } ; : ? . -> ... # ## ++ -- ! ~ " \' /* */ // \\ <: %> ??/ @ é 😀 sizeof struct union enum',
  ),
  ...['\n', '\\\n', '\r', '\0', '\ufeff', '\ud800'],
];

/** In these, $ stands for the expression, N for a number, T for a type and V for a name from the file. */
export const expressionForms = [
  ...words(`
    (-$) (~$) (!$) (*$) (&$) (*&$) ($++) (--$) ((T)$) (($),V) (V?$:N) ($?V:V) ($&&V++) ($/N) ($%N) ($<<N) ($+N) ($)[N]
    sizeof($) vec_step($) as_T($) convert_T($) convert_T_sat_rtp($) (T)($,V) (*(T*)&$) ((T*)0+$) (T[]){$,N}[V] ($=V)
    ((T)($)).x (&$-&V) (&$==0) ((size_t)&$) printf("%v2d%f%s",$,V,"") ({$;})`),
  '((global T*)$)',
  '(*(local T*)$)',
  '((constant T*)N)[$]',
];

/** Here $ stands for a line of the file. */
export const lineForms = [
  ...words(
    'break; continue; return; default:$ again:$ {$} if(V)$ while(V--)$ for(;;)$ for(;;){} do{$}while(N);',
  ),
  'return V;',
  'goto again; $',
  'case N: $',
  'if (V) goto past; $ past:;',
  'back: $ if (V) goto back;',
  'if (V) goto inside; while (V) { $ inside: V; }',
  'switch (V) { case N: $ case N: if (V) break; default: V; }',
  'switch (V) { case 0: do { $ case 1: V; } while (V); }',
  'for (int turn = 0; turn < N; turn += N) $',
  'barrier(N); $',
  'T extra[N] = {N, V}; V = extra[V]; $',
  'T extra[N][N]; extra[V][N] = V; V = extra[N][V]; $',
  'T extra[] = {[N] = N}; V = extra[V]; $',
  'local T shared[N]; shared[V] = V; V = shared[N]; $',
  'constant T table[N] = {N}; $ V = table[V];',
  'struct S { T a[N]; global T *p; } s = {{N}, V}, t = s; *t.p = t.a[V]; $',
  'union U { T a; T b[N]; } u = {N}; V = u.b[V]; $',
  'struct __attribute__((packed)) P { char c; T a; }; V = ((global struct P *)V)[V].a; $',
  'T __attribute__((aligned(N))) spaced = N; V = *(T *)&spaced; $',
  'enum { FIRST = N, SECOND }; V = SECOND; $',
  'T *alias = V ? &V : &V; *alias = N; $',
  'async_work_group_copy(V, V, N, 0); $',
  'T V(T V) { return V(V); } $',
  '__attribute__((reqd_work_group_size(N, N, N))) $',
  '\n#define V V V\n$',
  '\n#define V(a, ...) a ## __VA_ARGS__ #a\n$',
  '\n#if N / N << N\n$\n#endif\n',
  '\n#line N\n$',
  '\n#pragma unroll N\n$',
  '\n#pragma OPENCL EXTENSION all : disable\n$',
  ...words('#if #else #endif #ifdef #undef #include #error #define').map((word) => `\n${word} $\n`),
];

export const optionWords = words(`
  -D -U -I -DTILE -DTILE= -UTILE -DCALL=x -Dfloat=double -Dint=long -Dkernel= -Dglobal=local -DF(a)=a -DF( -D=1 -w -g
  -Werror -cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL2.0 -cl-std=CL3.0 -cl-std= -cl-fast-relaxed-math -cl-opt-disable
  -cl-single-precision-constant -cl-finite-math-only -cl-unsafe-math-optimizations -cl-denorms-are-zero
  -cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size -create-library -enable-link-options " \\" '"' -`);
