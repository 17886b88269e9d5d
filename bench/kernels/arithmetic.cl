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
