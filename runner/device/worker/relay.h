// The other end of a launcher. runner/device/launcher/messages.h tells how it works.
#pragma once

#include "runner/device/launcher/messages.h"

namespace clv::device::relay {

// Over the standard streams, until they end. Each worker runs `work`. Returns the exit status.
int serve(void (*work)() noexcept);

}  // namespace clv::device::relay
