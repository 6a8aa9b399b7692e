// @title Statistics
// @group Measurement
// @about A table of each channel's count, minimum, maximum, mean, standard deviation and sum.
//
// @arg rows = height * depth
// @axes xyz
// @param SUMMARY_GROUP = local_memory < 4096 ? 16 : 64
// @param T = sample_type
// @param CHANNELS = channels
// @local up to SUMMARY_GROUP, 1
// @require local_width <= SUMMARY_GROUP && local_height == 1
#include "library/summary.h"

// @pass rows summarise_rows
// @arg src = input(packed)
// @arg slope = slope(src)
// @arg intercept = intercept(src)
// @arg summaries = output(rows * channels)
// @global local_width * rows, channels
kernel void summarise_rows(global const T *src, global Summary *summaries, int width, int rows, Real slope,
                           Real intercept) {
  local Summary all[SUMMARY_GROUP];
  const int y = get_group_id(0), channel = get_global_id(1);
  const Summary row = summarise_row(src, width, y, channel, all);
  if (get_local_id(0) == 0) summaries[channel * rows + y] = rescaled(row, slope, intercept);
}

typedef struct {
  int channel, count;
  Real min, max, mean, deviation, sum;
} Statistics;

// @pass table merge_rows
// @arg summaries = rows.summaries
// @arg statistics = output(channels)
// @global local_width, channels
kernel void merge_rows(global const Summary *summaries, global Statistics *statistics, int rows) {
  local Summary all[SUMMARY_GROUP];
  const int channel = get_global_id(1);
  FOR_EACH_SHARE {
    Summary own = {0};
    for (int y = share; y < rows; y += SUMMARY_GROUP) own = merged(own, summaries[channel * rows + y]);
    all[share] = own;
  }
  const Summary s = merged_in_group(all[get_local_id(0)], all);
  if (get_local_id(0) != 0) return;
  const Statistics result = {channel,          s.count,               reduced(s, MINIMUM), reduced(s, MAXIMUM),
                             reduced(s, MEAN), reduced(s, DEVIATION), reduced(s, SUM)};
  statistics[channel] = result;
}
