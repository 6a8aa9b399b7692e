// The addon's functions, which main/opencl/addon.ts types.
// The objects are headers of this one translation unit, because most of the compile time goes into napi.h.
#include "buffer.h"
#include "context.h"
#include "device.h"
#include "image.h"
#include "kernel.h"
#include "mapping.h"
#include "pin.h"
#include "pixels.h"
#include "process.h"
#include "program.h"
#include "queue.h"
#include "sampler.h"

namespace {

template <auto function>
auto Guarded(Call call) {
  try {
    return function(call);
  } catch (const cl::Status& status) {
    throw Napi::Error(call.Env(), ToJs(call.Env(), status));
  }
}

template <auto function>
void Export(Napi::Object exports, const char* name) {
  exports[name] = Napi::Function::New<Guarded<function>>(exports.Env(), name);
}

Napi::Object Initialise(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new Napi::FunctionReference());
  Export<SetErrorFactory>(exports, "setErrorFactory");
  Export<Share>(exports, "share");
  Export<Release>(exports, "release");

  Export<OpenLoader>(exports, "openLoader");
  Export<ListPlatforms>(exports, "listPlatforms");
  Export<ListDevices>(exports, "listDevices");
  Export<PlatformInfo>(exports, "platformInfo");
  Export<DeviceInfo>(exports, "deviceInfo");
  Export<ListImageFormats>(exports, "listImageFormats");
  Export<CreateContext>(exports, "createContext");

  Export<CreateProgram>(exports, "createProgram");
  Export<BuildProgram>(exports, "buildProgram");
  Export<ProgramBinary>(exports, "programBinary");
  Export<BuildLog>(exports, "buildLog");

  Export<CreateKernel>(exports, "createKernel");
  Export<KernelInfo>(exports, "kernelInfo");
  Export<ParameterInfo>(exports, "parameterInfo");
  Export<WorkGroupInfo>(exports, "workGroupInfo");
  Export<Launch>(exports, "launch");

  Export<CreateBuffer>(exports, "createBuffer");
  Export<CreateSubBuffer>(exports, "createSubBuffer");
  Export<WriteBuffer>(exports, "writeBuffer");
  Export<ReadBuffer>(exports, "readBuffer");
  Export<FillBuffer>(exports, "fillBuffer");
  Export<CopyBuffer>(exports, "copyBuffer");

  Export<WrapArray>(exports, "wrapArray");
  Export<Pin>(exports, "pin");
  Export<Unpin>(exports, "unpin");

  Export<CreateImage>(exports, "createImage");
  Export<WriteImage>(exports, "writeImage");
  Export<ReadImage>(exports, "readImage");
  Export<FillImage>(exports, "fillImage");
  Export<CopyImage>(exports, "copyImage");
  Export<CopyImageToBuffer>(exports, "copyImageToBuffer");
  Export<CopyBufferToImage>(exports, "copyBufferToImage");

  Export<CreateSampler>(exports, "createSampler");
  Export<CreateQueue>(exports, "createQueue");
  Export<Submit>(exports, "submit");
  Export<WaitingCommand>(exports, "waitingCommand");
  Export<YieldCore>(exports, "yieldCore");

  Export<FromYuv>(exports, "fromYuv");
  Export<Luma>(exports, "luma");
  Export<Relay>(exports, "relay");
  Export<Pick>(exports, "pick");

  Export<CreateMemoryFile>(exports, "createMemoryFile");
  Export<MapFile>(exports, "mapFile");
  Export<ViewMapping>(exports, "viewMapping");
  Export<EndView>(exports, "endView");
  Export<AdjustExternalMemory>(exports, "adjustExternalMemory");
  Export<IsViewed>(exports, "isViewed");

  Export<SetThreadStack>(exports, "setThreadStack");
  Export<DieWithParent>(exports, "dieWithParent");
  Export<FlushOutput>(exports, "flushOutput");
  return exports;
}

}  // namespace

NODE_API_MODULE(opencl, Initialise)
