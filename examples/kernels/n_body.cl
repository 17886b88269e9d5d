// One time step under gravity. A body is (x, y, z, mass), and softening keeps close encounters finite.
kernel void n_body(global const float4 *bodies, global float4 *moved, global float4 *velocities,
                   float dt, float softening)
{
    size_t i = get_global_id(0);
    float4 body = bodies[i];

    float3 acceleration = 0.0f;
    for (size_t j = 0; j < get_global_size(0); j++) {
        float4 other = bodies[j];
        float3 offset = other.xyz - body.xyz;
        float inverse_distance = rsqrt(dot(offset, offset) + softening);
        acceleration += offset * (other.w * inverse_distance * inverse_distance * inverse_distance);
    }
    velocities[i].xyz += acceleration * dt;
    moved[i] = (float4)(body.xyz + velocities[i].xyz * dt, body.w);
}
