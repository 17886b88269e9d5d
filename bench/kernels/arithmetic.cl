float normal_distribution(float x)
{
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

kernel void black_scholes(global const float *prices, global const float *strikes, global const float *years,
                          global float *calls, global float *puts, float rate, float volatility)
{
    size_t i = get_global_id(0);
    float price = prices[i], strike = strikes[i], time = years[i];
    float spread = volatility * sqrt(time);
    float d1 = (log(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
    float n1 = normal_distribution(d1), n2 = normal_distribution(d1 - spread);
    float discounted = strike * exp(-rate * time);
    calls[i] = price * n1 - discounted * n2;
    puts[i] = discounted * (1.0f - n2) - price * (1.0f - n1);
}

// Hashes records of `words` 64-bit words, stored column by column, with the multipliers of SplitMix64.
kernel void hash_64(global const ulong *records, global ulong *hashes, uint words, ulong seed)
{
    size_t i = get_global_id(0), count = get_global_size(0);
    ulong hash = seed;
    for (uint word = 0; word < words; word++) {
        hash += records[word * count + i];
        hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9UL;
        hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebUL;
        hash ^= hash >> 31;
    }
    hashes[i] = hash;
}

// Walks `steps` steps along a line, by the top bit of a linear congruential generator, and keeps the farthest place.
kernel void random_walk(global const uint *seeds, global int *farthest, int steps)
{
    int id = get_global_id(0);
    uint state = seeds[id];
    int place = 0, record = 0;
    for (int step = 0; step < steps; step++) {
        state = state * 1664525u + 1013904223u;
        place += state >> 31 ? 1 : -1;
        record = max(record, place);
    }
    farthest[id] = record;
}

// The assignment step of k-means. Each feature of the points is one plane.
kernel void nearest_centre(global const float *features, global const float *centres, global int *membership,
                           int points, int clusters, int dimensions)
{
    unsigned int point = get_global_id(0);
    if (point >= points)
        return;
    int nearest = 0;
    float least = FLT_MAX;
    for (int cluster = 0; cluster < clusters; cluster++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = features[d * points + point] - centres[cluster * dimensions + d];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            nearest = cluster;
        }
    }
    membership[point] = nearest;
}
