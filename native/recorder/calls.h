// The calls that are recorded: each one's place in a driver's dispatch table, its form, its hook and its parameters.
// A parameter's kind says how it is passed and logged, and its name is its field in common/capture/format/schema.ts.
#pragma once

#include "../api.h"

namespace recorder {

using cl::Id;

template <class T>
struct Kind {
  using Type = T;
};

struct Object : Kind<Id> {};
// How long the arrays after it are. Likewise Dimensions, which is logged too.
struct Count : Kind<uint32_t> {};
struct Dimensions : Kind<uint32_t> {};
struct Objects : Kind<const Id*> {};
struct Sizes : Kind<const size_t*> {};
struct Triple : Kind<const size_t*> {};
struct Blocking : Kind<uint32_t> {};
struct Int : Kind<int32_t> {};
struct Unsigned : Kind<uint32_t> {};
struct Flags : Kind<uint64_t> {};
struct Size : Kind<size_t> {};
struct Address : Kind<void*> {};
struct Text : Kind<const char*> {};
struct Format : Kind<const cl::ImageFormat*> {};
struct Description : Kind<const cl::ImageDescription*> {};
// Not logged, unless by a hook.
struct Opaque : Kind<void*> {};
struct OpaqueSize : Kind<size_t> {};

enum class Form {
  // Returns its status.
  Plain,
  // Likewise, and is logged only if it fails.
  Query,
  // Returns an object, and its status through a last parameter.
  Maker,
  // Ends in a wait list and the command's event.
  Command,
  // Ends in those and a place for the status, and returns a pointer.
  Mapper,
};

#define ANSWER Unsigned query, Size size, Opaque, Opaque
#define RECTANGLE Triple region, Size rowPitch, Size slicePitch
#define BUFFER_RECTANGLE \
  Blocking blocking, Triple origin, Triple hostOrigin, RECTANGLE, Size hostRowPitch, Size hostSlicePitch, Address host
#define IMAGE_RECTANGLE \
  Blocking blocking, Triple origin, Triple region, Size hostRowPitch, Size hostSlicePitch, Address host

// clang-format off
#define RECORDED_CALLS(X) \
  X(2, GetDeviceIDs, Query, NoHook, Opaque, Flags flags, Count, Opaque, Opaque) \
  X(3, GetDeviceInfo, Query, NoHook, Object device, ANSWER) \
  X(4, CreateContext, Maker, MakesContext, Opaque, Count, Objects devices, Opaque, Opaque) \
  X(5, CreateContextFromType, Maker, MakesContext, Opaque, Flags flags, Opaque, Opaque) \
  X(6, RetainContext, Plain, NoHook, Object object) \
  X(7, ReleaseContext, Plain, NoHook, Object object) \
  X(8, GetContextInfo, Query, NoHook, Object object, ANSWER) \
  X(9, CreateCommandQueue, Maker, MakesQueueFromFlags, Object context, Object device, Flags flags) \
  X(10, RetainCommandQueue, Plain, NoHook, Object object) \
  X(11, ReleaseCommandQueue, Plain, NoHook, Object object) \
  X(12, GetCommandQueueInfo, Query, AsksOfQueue, Object object, ANSWER) \
  X(14, CreateBuffer, Maker, MakesMemory, Object context, Flags flags, Size size, Address host) \
  X(15, CreateImage2D, Maker, MakesImage, Object context, Flags flags, Format format, Size width, Size height, Size hostRowPitch, Address host) \
  X(16, CreateImage3D, Maker, MakesImage, Object context, Flags flags, Format format, Size width, Size height, Size depth, Size hostRowPitch, Size hostSlicePitch, Address host) \
  X(17, RetainMemObject, Plain, Retains<memories>, Object object) \
  X(18, ReleaseMemObject, Plain, Releases<memories>, Object object) \
  X(20, GetMemObjectInfo, Query, NoHook, Object object, ANSWER) \
  X(21, GetImageInfo, Query, NoHook, Object object, ANSWER) \
  X(22, CreateSampler, Maker, NoHook, Object context, Unsigned normalized, Unsigned addressing, Unsigned filter) \
  X(23, RetainSampler, Plain, NoHook, Object object) \
  X(24, ReleaseSampler, Plain, NoHook, Object object) \
  X(26, CreateProgramWithSource, Maker, MakesProgram, Object context, Count, Opaque, Opaque) \
  X(27, CreateProgramWithBinary, Maker, NoHook, Object context, Count, Objects devices, Opaque, Opaque, Opaque) \
  X(28, RetainProgram, Plain, Retains<programs>, Object object) \
  X(29, ReleaseProgram, Plain, Releases<programs>, Object object) \
  X(30, BuildProgram, Plain, BuildsWhole, Object program, Count, Objects devices, Text options, Opaque, Opaque) \
  X(32, GetProgramInfo, Query, NoHook, Object object, ANSWER) \
  X(33, GetProgramBuildInfo, Query, NoHook, Object object, Object device, ANSWER) \
  X(34, CreateKernel, Maker, MakesKernel, Object program, Text kernelName) \
  X(35, CreateKernelsInProgram, Plain, MakesKernels, Object program, Count, Opaque, Opaque) \
  X(36, RetainKernel, Plain, Retains<kernels>, Object object) \
  X(37, ReleaseKernel, Plain, Releases<kernels>, Object object) \
  X(38, SetKernelArg, Plain, SetsArgument, Object kernel, Unsigned index, Size size, Opaque) \
  X(39, GetKernelInfo, Query, NoHook, Object object, ANSWER) \
  X(40, GetKernelWorkGroupInfo, Query, NoHook, Object object, Object device, ANSWER) \
  X(41, WaitForEvents, Plain, WaitsForEvents, Count, Objects waits) \
  X(42, GetEventInfo, Query, AsksOfEvent, Object object, ANSWER) \
  X(43, RetainEvent, Plain, NoHook, Object object) \
  X(44, ReleaseEvent, Plain, NoHook, Object object) \
  X(45, GetEventProfilingInfo, Query, AsksForTimes, Object object, ANSWER) \
  X(46, Flush, Plain, NoHook, Object queue) \
  X(47, Finish, Plain, Finishes, Object queue) \
  X(48, EnqueueReadBuffer, Command, Transfers<false>, Object queue, Object from, Blocking blocking, Size offset, Size size, Address host) \
  X(49, EnqueueWriteBuffer, Command, Transfers<true>, Object queue, Object to, Blocking blocking, Size offset, Size size, Address host) \
  X(50, EnqueueCopyBuffer, Command, NoHook, Object queue, Object from, Object to, Size offset, Size toOffset, Size size) \
  X(51, EnqueueReadImage, Command, Transfers<false>, Object queue, Object from, IMAGE_RECTANGLE) \
  X(52, EnqueueWriteImage, Command, Transfers<true>, Object queue, Object to, IMAGE_RECTANGLE) \
  X(53, EnqueueCopyImage, Command, NoHook, Object queue, Object from, Object to, Triple origin, Triple toOrigin, Triple region) \
  X(54, EnqueueCopyImageToBuffer, Command, NoHook, Object queue, Object from, Object to, Triple origin, Triple region, Size toOffset) \
  X(55, EnqueueCopyBufferToImage, Command, NoHook, Object queue, Object from, Object to, Size offset, Triple toOrigin, Triple region) \
  X(56, EnqueueMapBuffer, Mapper, Maps, Object queue, Object memory, Blocking blocking, Flags flags, Size offset, Size size) \
  X(57, EnqueueMapImage, Mapper, Maps, Object queue, Object memory, Blocking blocking, Flags flags, Triple origin, Triple region, Opaque, Opaque) \
  X(58, EnqueueUnmapMemObject, Command, NoHook, Object queue, Object memory, Address host) \
  X(59, EnqueueNDRangeKernel, Command, Launches, Object queue, Object kernel, Dimensions dimensions, Sizes globalOffset, Sizes global, Sizes local) \
  X(60, EnqueueTask, Command, Launches, Object queue, Object kernel) \
  X(61, EnqueueNativeKernel, Command, NoHook, Object queue, Opaque, Opaque, OpaqueSize, Count, Objects objects, Opaque) \
  X(62, EnqueueMarker, Plain, Marks, Object queue, Opaque) \
  X(63, EnqueueWaitForEvents, Plain, NoHook, Object queue, Count, Objects waits) \
  X(64, EnqueueBarrier, Plain, NoHook, Object queue) \
  X(66, CreateFromGLBuffer, Maker, MakesMemory, Object context, Flags flags, Count) \
  X(72, EnqueueAcquireGLObjects, Command, NoHook, Object queue, Count, Objects objects) \
  X(73, EnqueueReleaseGLObjects, Command, NoHook, Object queue, Count, Objects objects) \
  X(81, SetEventCallback, Plain, SetsCallback, Object object, Int state, Opaque, Opaque) \
  X(82, CreateSubBuffer, Maker, MakesSubBuffer, Object memory, Flags flags, Count, Opaque) \
  X(84, CreateUserEvent, Maker, MakesUserEvent, Object context) \
  X(85, SetUserEventStatus, Plain, EndsUserEvent, Object object, Int state) \
  X(86, EnqueueReadBufferRect, Command, Transfers<false>, Object queue, Object from, BUFFER_RECTANGLE) \
  X(87, EnqueueWriteBufferRect, Command, Transfers<true>, Object queue, Object to, BUFFER_RECTANGLE) \
  X(88, EnqueueCopyBufferRect, Command, NoHook, Object queue, Object from, Object to, Triple origin, Triple toOrigin, RECTANGLE, Size toRowPitch, Size toSlicePitch) \
  X(96, CreateImage, Maker, MakesImage, Object context, Flags flags, Format format, Description description, Address host) \
  X(97, CreateProgramWithBuiltInKernels, Maker, NoHook, Object context, Count, Objects devices, Text kernelName) \
  X(98, CompileProgram, Plain, Compiles, Object program, Count, Objects devices, Text options, Count, Objects objects, Opaque, Opaque, Opaque) \
  X(99, LinkProgram, Maker, Links, Object context, Count, Objects devices, Text options, Count, Objects objects, Opaque, Opaque) \
  X(101, GetKernelArgInfo, Query, NoHook, Object object, Unsigned index, ANSWER) \
  X(102, EnqueueFillBuffer, Command, NoHook, Object queue, Object to, Opaque, Size patternSize, Size offset, Size size) \
  X(103, EnqueueFillImage, Command, NoHook, Object queue, Object to, Opaque, Triple origin, Triple region) \
  X(104, EnqueueMigrateMemObjects, Command, NoHook, Object queue, Count, Objects objects, Flags flags) \
  X(105, EnqueueMarkerWithWaitList, Command, NoHook, Object queue) \
  X(106, EnqueueBarrierWithWaitList, Command, NoHook, Object queue) \
  X(108, CreateFromGLTexture, Maker, MakesMemory, Object context, Flags flags, Count, Count, Count) \
  X(123, CreateCommandQueueWithProperties, Maker, MakesQueueFromList, Object context, Object device, Opaque) \
  X(129, EnqueueSVMMemcpy, Command, NoHook, Object queue, Blocking blocking, Opaque, Opaque, Size size) \
  X(130, EnqueueSVMMemFill, Command, NoHook, Object queue, Opaque, Opaque, Size patternSize, Size size) \
  X(131, EnqueueSVMMap, Command, NoHook, Object queue, Blocking blocking, Flags flags, Opaque, Size size) \
  X(132, EnqueueSVMUnmap, Command, NoHook, Object queue, Opaque) \
  X(133, CreateSamplerWithProperties, Maker, MakesSampler, Object context, Opaque) \
  X(134, SetKernelArgSVMPointer, Plain, SetsSharedPointer, Object kernel, Unsigned index, Address host) \
  X(137, CloneKernel, Maker, ClonesKernel, Object kernel) \
  X(138, CreateProgramWithIL, Maker, NoHook, Object context, Opaque, Size size) \
  X(146, CreateBufferWithProperties, Maker, MakesMemory, Object context, Opaque, Flags flags, Size size, Address host) \
  X(147, CreateImageWithProperties, Maker, MakesMemory, Object context, Opaque, Flags flags, Format format, Description description, Address host)

// The recorder makes these calls itself, and does not record the program's.
#define UNRECORDED_CALLS(X) X(1, GetPlatformInfo) X(19, GetSupportedImageFormats) X(25, GetSamplerInfo)
// clang-format on

enum Slot {
#define SLOT(slot, name, ...) k##name = slot,
  RECORDED_CALLS(SLOT) UNRECORDED_CALLS(SLOT)
#undef SLOT
      kSlots = 149
};

}  // namespace recorder
