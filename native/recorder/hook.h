// What some calls need beyond being logged. A hook is named in its calls' lines of the table, and made anew for each
// call. It gets the parameters three times: Note before the call is logged, Before once it is (and may change them),
// and After when the driver has answered.
#pragma once

#include "objects.h"

namespace recorder {

struct NoHook {
  template <class... Args>
  void Note(Call&, Args...) {}
  template <class... Args>
  void Before(Call&, Args&...) {}
  template <class... Args>
  void After(Call&, Args...) {}
};

// Counting references. An object is forgotten before the driver can hand its address out again.

template <auto& registry>
struct Retains : NoHook {
  void After(Call& call, Id object) {
    if (!call.status) registry->Retain(object);
  }
};

template <auto& registry>
struct Releases : NoHook {
  void Before(Call&, Id& object) { registry->Release(object); }
};

}  // namespace recorder
