#include "captive/draw/sat.h"

#include <ccadical.h>

#include "base/array.h"

enum { CADICAL_SATISFIABLE = 10, CADICAL_UNSATISFIABLE = 20 };

Sat sat_new(void) {
    Sat sat = {ccadical_init(), .variables = ALWAYS};
    ccadical_set_option(sat.solver, "quiet", 1);
    ccadical_set_option(sat.solver, "phase", 0); // start from no metal
    ccadical_set_option(sat.solver, "lucky", 0);
    // A drawing is found by mending the last one, so the solver keeps its phases and its formula.
    ccadical_set_option(sat.solver, "stabilizeonly", 1);
    ccadical_set_option(sat.solver, "rephase", 0);
    ccadical_set_option(sat.solver, "inprocessing", 0);
    ccadical_add(sat.solver, ALWAYS);
    ccadical_add(sat.solver, 0);
    return sat;
}

void sat_free(Sat *sat) {
    ccadical_release(sat->solver);
    arrfree(sat->open);
}

Literal sat_variable(Sat *sat) {
    return ++sat->variables;
}

Literal sat_lasting_variable(Sat *sat) {
    ccadical_freeze(sat->solver, sat_variable(sat));
    return sat->variables;
}

void sat_or(Sat *sat, Literal literal) {
    arrput(sat->open, literal);
}

void sat_end(Sat *sat) {
    sat_clause(sat, sat->open, arrlenu(sat->open));
    CLEAR(sat->open);
}

void sat_clause(Sat *sat, const Literal *literals, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (literals[i] == ALWAYS)
            return;
    for (size_t i = 0; i < count; i++)
        if (literals[i] != NEVER)
            ccadical_add(sat->solver, literals[i]);
    ccadical_add(sat->solver, 0);
    sat->clauses++;
}

// The sequential encoding: `seen` holds once an earlier literal does.
void sat_exactly_one(Sat *sat, const Literal *literals) {
    sat_clause(sat, literals, arrlenu(literals));
    Literal seen = NEVER;
    foreach (literal, literals) {
        Literal next = sat_variable(sat);
        CLAUSE(sat, -seen, -*literal);
        CLAUSE(sat, -seen, next);
        CLAUSE(sat, -*literal, next);
        seen = next;
    }
}

SatAnswer sat_solve(Sat *sat, const Literal *assumed, int32_t conflicts) {
    foreach (literal, assumed)
        ccadical_assume(sat->solver, *literal);
    ccadical_limit(sat->solver, "conflicts", conflicts);
    int answer = ccadical_solve(sat->solver);
    return answer == CADICAL_SATISFIABLE     ? SAT_FOUND
           : answer == CADICAL_UNSATISFIABLE ? SAT_IMPOSSIBLE
                                             : SAT_GAVE_UP;
}

// Versions of CaDiCaL differ on the sign of the answer for a negative literal.
bool sat_holds(const Sat *sat, Literal literal) {
    return (ccadical_val(sat->solver, abs(literal)) > 0) == (literal > 0);
}

bool sat_excludes(const Sat *sat, Literal literal) {
    return ccadical_fixed(sat->solver, literal) < 0;
}
