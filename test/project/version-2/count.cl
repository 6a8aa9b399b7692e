// @pass add add_one
// @arg src = previous(dst)
kernel void add_one(global const uchar *src, global uchar *dst)
{
    dst[get_global_id(0)] = src[get_global_id(0)] + 1;
}
