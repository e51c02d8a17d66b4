// Before its compiler aborts, PoCL dumps its flow graphs as *.dot files in the current folder. That folder
// must stay the user's, as any of a driver's settings may be a relative path. So these files alone go
// nowhere: the C++ library opens its streams with this function, and finds it before the C library's.
#include <dlfcn.h>

#include <cstdio>
#include <string_view>

extern "C" FILE* fopen64(const char* __restrict filename, const char* __restrict modes) {
  static const auto kOriginal = reinterpret_cast<decltype(&fopen64)>(dlsym(RTLD_NEXT, "fopen64"));
  const std::string_view name = filename != nullptr ? filename : "";
  const bool isDump = *modes == 'w' && name.ends_with(".dot") && name.find('/') == std::string_view::npos;
  return kOriginal(isDump ? "/dev/null" : filename, modes);
}
