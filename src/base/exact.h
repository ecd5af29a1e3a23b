// The same bits on every platform: each operation is rounded once, to the nearest double, in the order written.
#pragma once

#include <cfloat>
#include <cstdint>
#include <limits>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||                        \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST) || \
    defined(_M_FP_CONTRACT)
#error "Statwright needs exact arithmetic: compile it without fast-math, as its CMake files do"
#endif

#if defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD < 0 || FLT_EVAL_METHOD == 2)
#error "Statwright needs exact arithmetic: the x87 will not do, so compile it with -msse2 -mfpmath=sse"
#endif

// No macro tells whether GCC or Clang will fuse a multiplication with an addition, so the build has to vouch for it.
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#elif !defined(STATWRIGHT_NO_CONTRACTION)
#error "Statwright needs exact arithmetic: compile it with -ffp-contract=off, and define STATWRIGHT_NO_CONTRACTION"
#endif

static_assert(std::numeric_limits<double>::is_iec559 && sizeof(0.1) == 8, "Statwright needs exact arithmetic");

#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC)) || defined(_M_IX86)
#include <xmmintrin.h>
#define SW_MODE_IN_MXCSR
#elif !defined(__aarch64__) && !defined(__wasm__)
#include <cfenv>
#endif

namespace sw {

#if defined(__clang__) && __clang_major__ >= 15 && !defined(__apple_build_version__)
// Clang has no macro for its unsafe options, but refuses this pragma under them.
inline void statwright_needs_exact_arithmetic() {
#pragma clang fp eval_method(source)
}
#endif

// The processor's mode belongs to the host's thread. Linking with -ffast-math, or an audio library, makes it flush tiny
// numbers to zero, and a game may round another way or trap on overflow. Each call that computes holds one of these,
// which sets the standard mode and then puts the host's back.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(SW_MODE_IN_MXCSR) || defined(__aarch64__)
  StandardFloatMode() {
    if (!is_standard(hosts_)) [[unlikely]]
      set(standard);
  }
  ~StandardFloatMode() {
    if (!is_standard(hosts_)) [[unlikely]]
      set(hosts_);
  }

 private:
#ifdef SW_MODE_IN_MXCSR
  static constexpr uint32_t standard = 0x1F80;
  static bool is_standard(uint32_t mode) { return (mode & ~0x3FU) == standard; }  // The low bits only record.
  static void set(uint32_t mode) { _mm_setcsr(mode); }
  uint32_t hosts_ = _mm_getcsr();
#else
  static constexpr uint64_t standard = 0;
  static bool is_standard(uint64_t mode) { return mode == standard; }
  static void set(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
  static uint64_t get() {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  uint64_t hosts_ = get();
#endif

#elif defined(__wasm__)
  // WebAssembly has one mode.
  StandardFloatMode() {}
  ~StandardFloatMode() {}

#else
  StandardFloatMode() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_;
#endif
};

}  // namespace sw
