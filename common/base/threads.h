// Sharing the processor: OpenMP's settings, and vector code chosen at run time.
#ifndef FABVEIL_BASE_THREADS_H
#define FABVEIL_BASE_THREADS_H

// Marks a function whose loops are worth compiling for wider vectors too.
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

// The stages of a pipe share the cores, so idle threads must sleep. OpenMP reads that wish from
// the environment before main() starts; unless it is there, this sets it and restarts the program.
void threads_forbid_spinning(char **argv);

// Sets the size of the teams that the calling thread starts from now on.
void threads_set_count(int count);
int threads_count(void);

#endif
