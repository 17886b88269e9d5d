typedef struct {
  float2 at;
  float radius;
  float power;
} Torch;

kernel void heat(global float *plate, Torch torch) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 away = ((float2)(x, y) - torch.at) / torch.radius;
  plate[y * WIDTH + x] += torch.power * fmax(0.0f, 1 - dot(away, away));
}

// One explicit step of the heat equation. The edges are insulated, so no heat is lost.
kernel void diffuse(global const float *now, global float *next, float rate) {
  int x = get_global_id(0), y = get_global_id(1);
  int at = y * WIDTH + x;
  float around = now[at - (x > 0)] + now[at + (x < WIDTH - 1)] + now[at - (y > 0) * WIDTH] +
                 now[at + (y < HEIGHT - 1) * WIDTH];
  next[at] = now[at] + rate * (around - 4 * now[at]);
}
