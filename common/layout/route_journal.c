#include "layout/route_journal.h"

#include "layout/change.h"

void journal_hold(Router *router, int32_t net, int32_t more) {
    router->holds[net] += more;
    router->is_movable[net] = !router->holds[net];
}

Joiner journal_joiner(Router *router, const Reroute *request, LayoutShape **bans) {
    return (Joiner){&router->db,    &router->drc,  router->levels, &router->search,
                    &router->scout, router->split, request,        bans};
}

// Puts the entry's wiring in place of the net's, and the net's in the entry.
static void exchange(Router *router, JournalEntry *entry, int32_t way) {
    int32_t net = entry->wiring.net;
    DefWiring old = router->wirings[net];
    wiring_cost_add(&router->added, &old, -1);
    wiring_cost_add(&router->added, &entry->wiring, 1);
    router->wirings[net] = entry->wiring;
    entry->wiring = old;
    router->changes[net] += way;
    journal_hold(router, net, way * entry->holds);
}

RerouteResult journal_reroute(Router *router, const Reroute *request, LayoutShape **bans,
                              bool holds) {
    const DefWiring *present = &router->wirings[request->tree->wiring.net];
    Joiner joiner = journal_joiner(router, request, bans);
    JournalEntry entry = {.holds = holds};
    RerouteResult result = {route_trial(&joiner, present, &entry.wiring)};
    memcpy(result.pins, joiner.pins, sizeof result.pins);
    if (result.status == ROUTE_DONE) {
        exchange(router, &entry, 1);
        arrput(router->journal, entry);
    } else {
        layout_db_set_wiring(&router->db, present);
        wiring_free(&entry.wiring);
    }
    return result;
}

void journal_undo(Router *router, int32_t mark) {
    while (LENGTH(router->journal) > mark) {
        JournalEntry entry = arrpop(router->journal);
        layout_db_set_wiring(&router->db, &entry.wiring);
        exchange(router, &entry, -1);
        wiring_free(&entry.wiring);
    }
}

bool journal_is_clean(Router *router, int32_t mark) {
    LayoutDb *db = &router->db;
    Span since = SPAN_SINCE(router->journal, mark);
    WiringChange all = {0};
    foreach (entry, router->journal, since) {
        WiringChange change =
            change_between(db, &entry->wiring, db, &router->wirings[entry->wiring.net]);
        APPEND_ALL(all.windows, change.windows);
        change_free(&change);
    }
    Violation *violations = change_violations(&router->drc, &all);
    if (violations) {
        for (int32_t i = LENGTH(router->journal) - 1; i >= mark; i--)
            layout_db_set_wiring(db, &router->journal[i].wiring);
        Violation *known = change_violations(&router->drc, &all);
        violations_forgive(violations, known);
        arrfree(known);
        foreach (entry, router->journal, since)
            layout_db_set_wiring(db, &router->wirings[entry->wiring.net]);
    }
    bool is_clean = !LENGTH(violations);
    arrfree(violations);
    change_free(&all);
    return is_clean;
}
