// A driver that has no device. The loader is pointed at it alone; it loads the real drivers, puts wrappers into their
// dispatch tables and hands on their platforms. A loader layer would be simpler, but NVIDIA's loader has no layers.
#include "wrappers.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace recorder {
namespace {

constexpr int32_t kInvalidValue = -30, kNoPlatform = -1001;

using FindFunction = void* (*)(const char*);

struct Loaded {
  std::vector<Id> platforms;
  std::vector<FindFunction> finders;
};

// A table ends with the last call of the driver's version.
size_t SlotsOf(Id platform) {
  const std::string version = cl::TextOf(cl::GetPlatformInfo.Ask(platform, 0x0901)).substr(0, 10);
  return version >= "OpenCL 3.0"   ? kSlots
         : version >= "OpenCL 2.1" ? 144
         : version >= "OpenCL 2.0" ? 136
         : version >= "OpenCL 1.2" ? 109
                                   : 89;
}

template <int driver = 0>
void PutWrappers(int index, size_t slots) {
  if constexpr (driver < kMaxDrivers) {
    if (index != driver) return PutWrappers<driver + 1>(index, slots);
    void** table = drivers[driver].patched;
#define PUT(slot, name, ...) \
  if (slot < slots && table[slot]) table[slot] = Wrapper<k##name>::EntryOf<driver>();
    RECORDED_CALLS(PUT)
#undef PUT
  }
}

// Gives what stands in the way, if anything.
std::string Wrap(Id platform) {
  void** table = TableOf(platform);
  if (std::any_of(drivers, drivers + driverCount, [&](const Driver& each) { return each.patched == table; })) return "";
  if (driverCount == kMaxDrivers) return "there are too many drivers";
  const size_t slots = SlotsOf(platform);
  const uintptr_t start = reinterpret_cast<uintptr_t>(table) / getpagesize() * getpagesize();
  const size_t length = reinterpret_cast<uintptr_t>(table + slots) - start;
  if (mprotect(reinterpret_cast<void*>(start), length, PROT_READ | PROT_WRITE))
    return "its dispatch table cannot be written";
  Driver& driver = drivers[driverCount];
  driver.patched = table;
  std::copy_n(table, slots, driver.original);
  PutWrappers(driverCount++, slots);
  return "";
}

std::string Load(const std::string& name, Loaded& loaded) {
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) return dlerror();
  const auto find = reinterpret_cast<FindFunction>(dlsym(library, "clGetExtensionFunctionAddress"));
  const auto list =
      reinterpret_cast<int32_t (*)(uint32_t, Id*, uint32_t*)>(find ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (!list) return "it is no OpenCL driver";
  if (std::find(loaded.finders.begin(), loaded.finders.end(), find) != loaded.finders.end()) return "";
  uint32_t count = 0;
  if (list(0, nullptr, &count) || !count) return "it has no platform";
  std::vector<Id> platforms(count);
  list(count, platforms.data(), nullptr);
  loaded.finders.push_back(find);
  loaded.platforms.insert(loaded.platforms.end(), platforms.begin(), platforms.end());
  std::string problem = "it does not tell its version";
  Quietly([&] {
    for (Id platform : platforms) problem = Wrap(platform);
  });
  return problem;
}

Loaded* LoadAll() {
  auto* loaded = new Loaded;
  BindOwnCalls();
  const bool canRecord = !settings.folder.empty() && log.Open();
  char folder[PATH_MAX];
  log.Write(Fields().Add("folder", std::string_view(getcwd(folder, sizeof folder) ? folder : "")));
  for (const std::string& name : settings.drivers)
    log.Write(Fields().Add("driver", name).Add("problem", Load(name, *loaded)));
  // A child would write over its parent's log. One that starts another program gets a log of its own.
  pthread_atfork(nullptr, nullptr, [] { isRecording = false; });
  isRecording = canRecord;
  return loaded;
}

const Loaded& Drivers() {
  static const Loaded& loaded = *LoadAll();
  return loaded;
}

}  // namespace
}  // namespace recorder

EXPORT int32_t clIcdGetPlatformIDsKHR(uint32_t room, cl::Id* platforms, uint32_t* count) {
  const std::vector<cl::Id>& all = recorder::Drivers().platforms;
  if (platforms ? !room : !count) return recorder::kInvalidValue;
  if (count) *count = all.size();
  if (platforms) std::copy_n(all.begin(), std::min<size_t>(room, all.size()), platforms);
  return all.empty() ? recorder::kNoPlatform : 0;
}

EXPORT int32_t clGetPlatformInfo(cl::Id platform, uint32_t query, size_t room, void* answer, size_t* size) {
  return recorder::Forward<recorder::kGetPlatformInfo, int32_t>(platform, query, room, answer, size);
}

EXPORT void* clGetExtensionFunctionAddress(const char* name) {
  if (!std::strcmp(name, "clIcdGetPlatformIDsKHR")) return reinterpret_cast<void*>(clIcdGetPlatformIDsKHR);
  if (!std::strcmp(name, "clGetPlatformInfo")) return reinterpret_cast<void*>(clGetPlatformInfo);
  for (const auto find : recorder::Drivers().finders)
    if (void* function = find(name)) return function;
  return nullptr;
}
