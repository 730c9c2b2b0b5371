// Each cell is edited as if it had no contacts in the way. The connection with the fewest sites
// left gets the one that serves most cells with the least new metal. After a dead end the search
// starts again, with the connection that failed served earlier and with noise on the costs.
#include "captive/harden/twin_pattern.h"

#include <math.h>

#include "base/array.h"
#include "base/random.h"
#include "captive/edit/replace.h"
#include "captive/edit/sites.h"
#include "geom/cover.h"

enum { ATTEMPTS = 24, SITES_PER_WIDTH = 16, REACH_IN_WIDTHS = 6, NO_NEED = -1 };

// A connection of one of the cells.
typedef struct {
    int32_t member;
    ContactGroup connection;
    int32_t stock, made; // contacts
    double urgency;
} Need;

// A place where every cell can have a contact.
typedef struct {
    Rect contact;
    int32_t *serves; // stb_ds array of the needs that it could serve
    double cost;     // of the new contacts and metal, in contact areas
    bool open;
} Site;

typedef struct {
    const Rules *rules;
    Rules unspaced; // lets the editors ignore the cells' own contacts
    Twin *twins;
    int32_t count;
    Editor *editors[TWIN_GROUP_LIMIT];
    Need *needs;
    Site *sites;
    Random random;
} Search;

static void reset_editors(Search *search) {
    for (int32_t member = 0; member < search->count; member++) {
        if (search->editors[member])
            editor_free(search->editors[member]);
        search->editors[member] =
            editor_new(&search->unspaced, search->twins[member].cell, NULL, edit_budget_default());
    }
}

static void list_needs(Search *search, int32_t member) {
    const ContactGroup *stock = search->editors[member]->stock_connections;
    for (int32_t i = 0; i < LENGTH(stock); i++) {
        bool listed = false;
        for (int32_t k = 0; k < i; k++)
            listed |= connections_equal(stock[k], stock[i]);
        if (!listed)
            arrput(search->needs,
                   ((Need){member, stock[i], connections_count(stock, stock[i]), .urgency = 1}));
    }
}

// A contact may lie on poly in one cell and on diffusion in another.
static Rect *common_landings(const Search *search) {
    const Rules *rules = search->rules;
    Rect *landings = NULL;
    for (unsigned on_poly = 0; on_poly < 1U << search->count; on_poly++) {
        Rect *obstacles = NULL;
        for (int32_t member = 0; member < search->count; member++)
            add_landing_obstacles(&search->editors[member]->baseline, on_poly >> member & 1,
                                  &obstacles);
        Rect *found =
            contact_sites(rules, search->twins->cell, obstacles,
                          snapped_up(rules->contact_size / SITES_PER_WIDTH, rules->edit_grid));
        foreach (site, found)
            arrput(landings, *site);
        arrfree(found);
        arrfree(obstacles);
    }
    return landings;
}

static bool reaches_every_terminal(const Search *search, const Rect *landings) {
    foreach (need, search->needs) {
        const Terminals *terminals = &search->editors[need->member]->baseline.terminals;
        int32_t i = 0;
        while (i < LENGTH(landings) &&
               terminal_under(terminals, landings[i]) != need->connection.terminal)
            i++;
        if (i == LENGTH(landings))
            return false;
    }
    return true;
}

// Finds the least pad that is legal now and, if there is a need, serves it.
static bool find_pad(const Search *search, int32_t member, const Need *need, Edit *edit) {
    Editor *editor = search->editors[member];
    if (need &&
        terminal_under(&editor->baseline.terminals, edit->contact) != need->connection.terminal)
        return false;
    Rect *pads = NULL;
    add_pads(editor, edit->contact, REACH_IN_WIDTHS * search->rules->metal_width, &pads);
    bool found = false;
    for (int32_t i = 0; i < LENGTH(pads) && !found; i++) {
        edit->metal = pads[i];
        found =
            (!need || edit_serves(editor, edit, need->connection)) && !editor_test(editor, edit);
    }
    arrfree(pads);
    return found;
}

static void add_site(Search *search, Rect contact) {
    Site site = {contact};
    Edit edit = {EDIT_CONTACT, .contact = contact};
    for (int32_t member = 0; member < search->count; member++) {
        if (!find_pad(search, member, NULL, &edit))
            return;
        site.cost += rect_area(edit.metal) / rect_area(contact);
        site.cost += rects_find(search->editors[member]->baseline.contacts, contact) < 0;
    }
    for (int32_t i = 0; i < LENGTH(search->needs); i++)
        if (find_pad(search, search->needs[i].member, &search->needs[i], &edit))
            arrput(site.serves, i);
    if (site.serves)
        arrput(search->sites, site);
}

static bool site_serves(const Site *site, int32_t need) {
    foreach (served, site->serves)
        if (*served == need)
            return true;
    return false;
}

// Of the needs without a contact, that with the fewest open sites for its urgency. After those, the
// one furthest below its stock contacts that has a site left.
static int32_t most_pressing(const Search *search) {
    int32_t *open = NEW(int32_t, arrlenu(search->needs)), best = NO_NEED;
    foreach (site, search->sites)
        foreach (served, site->serves)
            open[*served] += site->open;
    double least = INFINITY;
    for (int32_t i = 0; i < LENGTH(search->needs); i++) {
        const Need *need = &search->needs[i];
        bool wanting = !need->made || (open[i] && need->made < need->stock);
        double slack = (need->made ? 1e9 * need->made / need->stock : 0) + open[i] / need->urgency;
        if (wanting && slack < least) {
            least = slack;
            best = i;
        }
    }
    free(open);
    return best;
}

static Site *best_site(Search *search, int32_t need, double noise) {
    Site *best = NULL;
    double least = INFINITY;
    foreach (site, search->sites) {
        if (!site->open || !site_serves(site, need))
            continue;
        double cost = site->cost + noise * random_uniform(&search->random);
        foreach (served, site->serves)
            cost -= search->needs[*served].made ? 1 : 10;
        if (cost < least) {
            least = cost;
            best = site;
        }
    }
    return best;
}

// One cell's edit at the site: for `need` if that is its own, else for its neediest connection.
static bool plan_edit(const Search *search, const Site *site, int32_t member, const Need *need,
                      Edit *edit) {
    *edit = (Edit){EDIT_CONTACT, .contact = site->contact};
    if (need->member == member)
        return find_pad(search, member, need, edit);
    foreach (served, site->serves) {
        const Need *own = &search->needs[*served];
        if (own->member == member && own->made < own->stock && find_pad(search, member, own, edit))
            return true;
    }
    return find_pad(search, member, NULL, edit);
}

static void try_site(Search *search, Site *site, const Need *need) {
    site->open = false;
    Edit edits[TWIN_GROUP_LIMIT];
    for (int32_t member = 0; member < search->count; member++)
        if (!plan_edit(search, site, member, need, &edits[member]))
            return;
    foreach (other, search->needs)
        other->made +=
            edit_serves(search->editors[other->member], &edits[other->member], other->connection);
    for (int32_t member = 0; member < search->count; member++)
        editor_apply(search->editors[member], &edits[member]);
    foreach (other, search->sites)
        other->open &= !rects_closer(other->contact, site->contact, search->rules->contact_space);
}

static bool attempt(Search *search, double noise) {
    reset_editors(search);
    foreach (site, search->sites)
        site->open = true;
    foreach (need, search->needs)
        need->made = 0;
    for (int32_t need = 0; (need = most_pressing(search)) != NO_NEED;) {
        Site *site = best_site(search, need, noise);
        if (!site) {
            search->needs[need].urgency *= 4;
            return false;
        }
        try_site(search, site, &search->needs[need]);
    }
    return true;
}

static int32_t thin_connections(const Search *search, int32_t member) {
    int32_t thin = 0;
    foreach (need, search->needs)
        thin += need->member == member && 2 * need->made < need->stock;
    return thin;
}

// Keeps the pattern if it is legal and leaves fewer thin connections than `*fewest`.
static void keep_if_better(const Search *search, int32_t *fewest) {
    Twin found[TWIN_GROUP_LIMIT];
    int32_t thin = 0;
    bool legal = true;
    for (int32_t member = 0; member < search->count; member++) {
        Twin *twin = &found[member];
        *twin =
            (Twin){search->twins[member].cell, .edits = contacts_replaced(search->editors[member]),
                   .thin_connections = thin_connections(search, member)};
        legal &= !check_edits(search->rules, twin->cell, twin->edits).rule;
        thin += twin->thin_connections;
    }
    bool better = legal && thin < *fewest;
    for (int32_t member = 0; member < search->count; member++) {
        arrfree((better ? search->twins : found)[member].edits);
        if (better)
            search->twins[member] = found[member];
    }
    *fewest = better ? thin : *fewest;
}

static bool serves_every_need(const Search *search) {
    for (int32_t need = 0; need < LENGTH(search->needs); need++) {
        bool served = false;
        foreach (site, search->sites)
            served |= site_serves(site, need);
        if (!served)
            return false;
    }
    return search->needs != NULL;
}

bool twin_pattern_find(const Rules *rules, Twin *twins, int32_t count) {
    Search search = {.rules = rules,
                     .unspaced = *rules,
                     .twins = twins,
                     .count = count,
                     .random = random_from_seed(1)};
    search.unspaced.contact_space = 0;
    reset_editors(&search);
    for (int32_t member = 0; member < count; member++)
        list_needs(&search, member);
    Rect *landings = common_landings(&search);
    int32_t fewest = INT32_MAX;
    if (reaches_every_terminal(&search, landings)) {
        foreach (landing, landings)
            add_site(&search, *landing);
        for (int32_t i = 0; i < ATTEMPTS && fewest && serves_every_need(&search); i++)
            if (attempt(&search, i))
                keep_if_better(&search, &fewest);
    }
    for (int32_t member = 0; member < count; member++)
        editor_free(search.editors[member]);
    foreach (site, search.sites)
        arrfree(site->serves);
    arrfree(search.sites);
    arrfree(search.needs);
    arrfree(landings);
    return fewest != INT32_MAX;
}
