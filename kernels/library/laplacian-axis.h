// The lines of a pass of laplacian-of-gaussian.cl along AXIS, on which a pixel is PIXEL_SIDE long.
//
// @shared
// @arg has_gaps = gaps.found
// @arg deviation = sigma_${AXIS}
// @arg reach = sigma_${AXIS} ? max(1, round(truncate * sigma_${AXIS})) : 0
// @arg bell = gaussian(max(sigma_${AXIS}, 0.2), reach)
// @arg weight = normalise ? -pow(sigma_${AXIS}, 2) : physical && ${PIXEL_SIDE} ? pow(${PIXEL_SIDE}, -2) : 1
#undef AXIS
#undef PIXEL_SIDE
