// A formula in conjunctive normal form, and the only calls to CaDiCaL. A literal is a variable's
// number, or its negative. Effort is counted in conflicts, so answers do not depend on the machine.
#ifndef FABVEIL_CAPTIVE_DRAW_SAT_H
#define FABVEIL_CAPTIVE_DRAW_SAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t Literal;

enum { ALWAYS = 1, NEVER = -ALWAYS };

typedef enum { SAT_GAVE_UP, SAT_FOUND, SAT_IMPOSSIBLE } SatAnswer;

typedef struct {
    struct CCaDiCaL *solver;
    int32_t variables;
    int64_t clauses;
    Literal *open; // stb_ds array: the clause that is being built
} Sat;

Sat sat_new(void);
void sat_free(Sat *sat);

Literal sat_variable(Sat *sat);

// A variable that later clauses or assumptions will name, and that the solver so leaves in place.
Literal sat_lasting_variable(Sat *sat);

// Build a clause a literal at a time.
void sat_or(Sat *sat, Literal literal);
void sat_end(Sat *sat);

void sat_clause(Sat *sat, const Literal *literals, size_t count);
#define CLAUSE(sat, ...) \
    sat_clause(sat, (Literal[]){__VA_ARGS__}, sizeof((Literal[]){__VA_ARGS__}) / sizeof(Literal))

// Of an stb_ds array.
void sat_exactly_one(Sat *sat, const Literal *literals);

// `assumed` is an stb_ds array of literals that hold for this call alone.
SatAnswer sat_solve(Sat *sat, const Literal *assumed, int32_t conflicts);

// In the solution just found; adding a clause ends it.
bool sat_holds(const Sat *sat, Literal literal);

// Whether the solver already knows that no solution has this literal.
bool sat_excludes(const Sat *sat, Literal literal);

#endif
