// The columns of the objects table. Those of intensity are arrays where it has more channels than one, LANES.
#pragma once
#include "box.h"

#if VOLUME
#define SIZE volume
#define PHYSICAL_SIZE JOIN(JOIN(volume_, UNIT), 3)
#else
#define SIZE area
#define PHYSICAL_SIZE JOIN(JOIN(area_, UNIT), 2)
#endif

#if CALIBRATED
#define IF_CALIBRATED(columns) columns
#else
#define IF_CALIBRATED(columns)
#endif

#if HULLS || !VOLUME
#define IF_HULLS(columns) columns
#else
#define IF_HULLS(columns)
#endif

#if LANES > 1
#define OF(lane) [lane]
#else
#define OF(lane)
#endif

#define COLUMNS(WHOLE, REAL, LIGHT)                                                                             \
  WHOLE(label) WHOLE(SIZE) REAL(centroid_x) REAL(centroid_y) IN_VOLUME(REAL(centroid_z))                        \
  BOX_COLUMNS(WHOLE) LIGHT(mean_intensity) IF_CALIBRATED(REAL(PHYSICAL_SIZE))                                   \
  LIGHT(min_intensity) LIGHT(max_intensity) LIGHT(sum_intensity) LIGHT(std_intensity)                           \
  REAL(axis_major_length) REAL(axis_minor_length) IN_PLANE(REAL(eccentricity) REAL(perimeter)) IF_HULLS(REAL(solidity))

#define REAL_MEMBER(name) Real name;
#define LIGHT_MEMBER(name) Real name OF(LANES);
typedef struct {
  COLUMNS(WHOLE_MEMBER, REAL_MEMBER, LIGHT_MEMBER)
} Object;
