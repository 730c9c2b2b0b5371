// Sharing the processor: OpenMP's settings, and vector code chosen at run time.
#ifndef FABVEIL_BASE_THREADS_H
#define FABVEIL_BASE_THREADS_H

// VECTORISED marks a function whose loops are worth compiling for wider vectors too. One marked
// WIDE_VECTORS has registers of 64 bytes, and may be called only if has_wide_vectors().
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define WIDE_VECTORS __attribute__((target("arch=x86-64-v4")))
#define has_wide_vectors() __builtin_cpu_supports("x86-64-v4")
#else
#define VECTORISED
#define WIDE_VECTORS
#define has_wide_vectors() 0
#endif

// Goes before a loop in which no turn reads what another writes.
#ifdef __clang__
#define INDEPENDENT_TURNS
#else
#define INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

// Sets the size of the teams that the calling thread starts from now on.
void threads_set_count(int count);
int threads_count(void);

#endif
