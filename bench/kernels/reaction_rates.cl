// The rates of 64 reactions among 22 species, in each cell of a grid. The mechanism is made up. As in the code that
// chemistry packages generate, every reaction is written out, and every array holds one plane for each index.
#define SPECIES 22

#define AT(array, index) array[(index) * cells + cell]
#define C(species) AT(concentrations, (species) % SPECIES)
#define G(species) AT(gibbs, (species) % SPECIES)

#define ARRHENIUS(r) exp(0.5f + 0.01f * (r) + (0.1f * ((r) % 5) - 0.2f) * log_t - (900.0f + 35.0f * (r)) * inverse_t)

// p + q <=> s + t, at the rate constant k.
#define RATES(r, k, p, q, s, t) \
    AT(forward, r) = k * C(p) * C(q); \
    AT(reverse, r) = k * G(p) * G(q) / fmax(G(s) * G(t), 1e-20f) * C(s) * C(t);

#define ELEMENTARY(r) \
    k = ARRHENIUS(r); \
    RATES(r, k, r, 3 * (r) + 1, 5 * (r) + 2, 7 * (r) + 3)

// A reaction that depends on the pressure, with Troe's broadening.
#define FALL_OFF(r) \
    k = ARRHENIUS(r); \
    reduced = exp(1.5f - 0.3f * log_t + 400.0f * inverse_t) * (total + 1.5f * C(r + 4) + 0.7f * C(r + 9)) / k; \
    log_centre = log(0.4f * exp(-t / (200.0f + (r))) + 0.6f * exp(-t / 2500.0f)); \
    shift = (log(reduced) - 0.9f - 0.67f * log_centre) / (1.7f - 1.27f * log_centre); \
    k *= reduced / (1.0f + reduced) * exp(log_centre / (1.0f + shift * shift)); \
    RATES(r, k, r, 3 * (r) + 1, 5 * (r) + 2, 7 * (r) + 3)

#define FOUR(r) ELEMENTARY(r) ELEMENTARY(r + 1) ELEMENTARY(r + 2) FALL_OFF(r + 3)
#define SIXTEEN(r) FOUR(r) FOUR(r + 4) FOUR(r + 8) FOUR(r + 12)

kernel void reaction_rates(global const float *temperatures, global const float *concentrations,
                           global const float *gibbs, global float *forward, global float *reverse, int cells)
{
    const int cell = get_global_id(0);
    const float t = temperatures[cell], log_t = log(t), inverse_t = 1.0f / t;
    const float total = C(0) + C(1) + C(2) + C(3) + C(4) + C(5) + C(6) + C(7) + C(8) + C(9) + C(10) + C(11) + C(12) +
                        C(13) + C(14) + C(15) + C(16) + C(17) + C(18) + C(19) + C(20) + C(21);
    float k, reduced, log_centre, shift;

    SIXTEEN(0)
    SIXTEEN(16)
    SIXTEEN(32)
    SIXTEEN(48)
}
