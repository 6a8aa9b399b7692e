#include "amount.h"

kernel void lift(global const uchar *src, global uchar *dst, global const uchar *bias, int gain)
{
    size_t i = get_global_id(0);
    dst[i] = src[i] * gain + bias[i] + AMOUNT + EXTRA;
}

kernel void unused(global uchar *dst) {}
