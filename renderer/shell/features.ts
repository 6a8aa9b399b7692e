/** Every feature. Their order is that of their panes, and of their commands within a menu's group. */
import '../files/feature.js';
import '../editor/feature.js';
import '../passes/feature.js';
import '../library/feature.js';
import '../run/feature.js';
import '../batch/feature.js';
import '../capture/feature.js';
import '../devices/feature.js';
import '../viewer/feature.js';
import '../camera/feature.js';
import '../problems/feature.js';
import '../measure/feature.js';
import '../profiler/feature.js';
import '../debugger/feature.js';
import '../probes/feature.js';
