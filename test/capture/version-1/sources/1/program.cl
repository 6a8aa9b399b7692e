kernel void lift(global const float *from, global float *to, int w, int h) {
  int at = get_global_id(1) * w + get_global_id(0);
  to[at] += from[at];
}
kernel void stray(global const float *from, global float *to, int w, int h) {
  to[get_global_id(0) + ((long)from[1] << 40)] = 1;
}
