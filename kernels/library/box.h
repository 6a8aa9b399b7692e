// An object's bounding box, which many work-items widen. It needs VOLUME.
#pragma once
#include "sample.h"

// All members start at 0 and only grow, so it is kept as how far it reaches from each side of the picture.
typedef struct {
  int from_left, from_top, from_front, from_right, from_bottom, from_back;
} Box;

INLINE void take_in_run(global Box *box, int start, int end, int y, int z, int width, int height, int depth) {
  atomic_max(&box->from_left, end), atomic_max(&box->from_right, width - start);
  atomic_max(&box->from_top, y + 1), atomic_max(&box->from_bottom, height - y);
  if (VOLUME) atomic_max(&box->from_front, z + 1), atomic_max(&box->from_back, depth - z);
}

#if VOLUME
#define IN_VOLUME(text) text
#define IN_PLANE(text)
#else
#define IN_VOLUME(text)
#define IN_PLANE(text) text
#endif

// The columns by which the window finds a row's object.
#define BOX_COLUMNS(WHOLE) \
  WHOLE(bbox_x) WHOLE(bbox_y) IN_VOLUME(WHOLE(bbox_z)) WHOLE(bbox_width) WHOLE(bbox_height) IN_VOLUME(WHOLE(bbox_depth))
#define WHOLE_MEMBER(name) int name;

#define SET_BOX_COLUMNS(row, box)                                                                    \
  row->bbox_x = width - box.from_right, row->bbox_width = box.from_left + box.from_right - width;    \
  row->bbox_y = height - box.from_bottom, row->bbox_height = box.from_top + box.from_bottom - height; \
  IN_VOLUME(row->bbox_z = depth - box.from_back; row->bbox_depth = box.from_front + box.from_back - depth)
