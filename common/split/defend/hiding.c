// A knapsack whose weights are known only once they are routed. So each round asks less for the
// money than the last, and a trial that does not meet that is taken back until its round comes.
//
// In a crowded layout most trials are slow and dearer than hoped. So after a bounded effort the
// rest is done in haste, with short searches and no taking back, and after a further one it ends.
#include "split/defend/hiding.h"

#include "base/progress.h"
#include "split/cut/def_nets.h"

static const double LEAST_LEAK = 0.15;       // a stronger attacker may find what ours did not
static const double LEFT_OF_ONE_PIN = 0.3;   // of a leak, when a cut branch has one pin to move
static const double LEFT_OF_TWO_PINS = 0.15; // and when it has two
static const double RIVAL_WEIGHT = 0.25;     // most virtual pins are plainly not a cut's other end
static const double LEAST_GAIN = 0.02;       // in sinks
static const double ROUND_FACTOR = 0.7;

enum { RIVAL_REACH = 48 };                                                  // in pitches
enum { PATIENCE = 2000000, PATIENCE_A_NET = 40, HASTY_EFFORT_A_NET = 300 }; // see router_effort()

// A branch is known by the terminals below it, which stay the same when its net is rerouted.
typedef struct {
    int32_t net, first_terminal, terminals;
    double gain, price; // as last reckoned
    Point ends[ROUTE_ENDS];
    bool is_routed; // once at least, so that its price is no mere hope
    bool is_settled;
} Move;

typedef struct {
    const Disguiser *disguiser;
    Budget *budget;
    float *leaks;
    Move *moves;
    RectIndex virtual_pins;
    int32_t *pin_nets; // for each of those
    IndexedRect *found;
    int64_t most_effort; // at which the careful search ends, and then the hasty one
    bool is_hasty;
    double surcharges; // by which first trials were dearer than hoped, summed
    int64_t first_trials;
} Hider;

typedef struct {
    int32_t node; // its lowest
    int32_t virtual_pins;
    int32_t low_vias; // in the FEOL
    const RouteNode *ends[ROUTE_ENDS];
} Branch;

static float *leak_of(const Hider *hider, const RouteTree *tree, const RouteNode *node) {
    const Def *def = router_layout(hider->disguiser->router)->def;
    const RouteTerminal *terminal = &tree->terminals[node->terminal];
    return &hider->leaks[def_terminal(def, terminal->component, terminal->pin)];
}

static Span nodes_below(const RouteTree *tree, int32_t node) {
    return (Span){node, tree->nodes[node].end - node};
}

static int32_t first_terminal_below(const RouteTree *tree, int32_t top) {
    int32_t first = INT32_MAX;
    foreach (node, tree->nodes, nodes_below(tree, top))
        if (node->terminal != NOT_FOUND)
            first = MIN(first, node->terminal);
    return first;
}

static bool is_end_of_branch(const RouteNode *node) {
    return node->parent != NOT_FOUND && (node->forks > 1 || node->terminal != NOT_FOUND);
}

static Branch branch_at(const RouteTree *tree, int32_t last, int32_t split) {
    int32_t *nodes = NULL;
    route_tree_branch(tree, last, &nodes);
    Branch branch = {last,
                     .ends = {&tree->nodes[tree->nodes[nodes[0]].parent], &tree->nodes[last]}};
    foreach (node, nodes)
        if (tree->nodes[*node].link == LINK_VIA) {
            bool crosses = node_is_virtual_pin(tree, *node, split);
            branch.virtual_pins += crosses;
            branch.low_vias += !crosses && tree->nodes[*node].level <= split;
        }
    arrfree(nodes);
    return branch;
}

static void add_virtual_pin(Hider *hider, Point at, int32_t net) {
    rect_index_add(&hider->virtual_pins,
                   (IndexedRect){rect_between(at, at), LENGTH(hider->pin_nets)});
    arrput(hider->pin_nets, net);
}

// The chance that an end of a new cut is joined to its own net, if nearness is all that tells.
static double chance_of_guess(Hider *hider, int32_t net, Point end, Point other) {
    const Disguiser *disguiser = hider->disguiser;
    int32_t reach = RIVAL_REACH * router_pitch(disguiser->router, disguiser->split + 1);
    double right = disguise_affinity(disguiser, points_distance(end, other)), wrong = 0;
    CLEAR(hider->found);
    rect_index_find(&hider->virtual_pins, rect_grown(rect_between(end, end), reach), &hider->found);
    foreach (pin, hider->found)
        *(hider->pin_nets[pin->id] == net ? &right : &wrong) +=
            RIVAL_WEIGHT *
            disguise_affinity(disguiser, points_distance(end, rect_centre(pin->rect)));
    return right / (right + wrong);
}

// The share of the leaks below a branch that is left when it has been disguised.
static double share_left(Hider *hider, int32_t net, const Branch *branch) {
    if (branch->virtual_pins)
        return branch->virtual_pins == 1 ? LEFT_OF_ONE_PIN : LEFT_OF_TWO_PINS;
    Point top = branch->ends[DRIVER_END]->at, bottom = branch->ends[SINK_END]->at;
    return MAX(chance_of_guess(hider, net, bottom, top), chance_of_guess(hider, net, top, bottom));
}

static double leaks_below(const Hider *hider, const RouteTree *tree, int32_t top) {
    double sum = 0;
    foreach (node, tree->nodes, nodes_below(tree, top))
        if (node->terminal != NOT_FOUND)
            sum += *leak_of(hider, tree, node);
    return sum;
}

// As a share of the budget. Nothing is free, as every change costs its net some delay.
static double price_of(const Hider *hider, WiringCost cost) {
    double vias = (double)MAX(hider->budget->most.vias, 1);
    double wire = (double)MAX(hider->budget->most.wire, 1);
    return MAX((double)cost.vias / vias + (double)cost.wire / wire, 0.25 / vias);
}

// At best, each end needs a stack of vias up to the BEOL.
static double least_price(const Hider *hider, const Branch *branch) {
    int32_t vias = -branch->virtual_pins - branch->low_vias;
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++)
        vias += MAX(hider->disguiser->split + 1 - branch->ends[end]->level, 0);
    return price_of(hider, (WiringCost){vias});
}

static void list_moves(Hider *hider, const RouteTree *tree) {
    int32_t split = hider->disguiser->split;
    if (router_has_changed(hider->disguiser->router, tree->wiring.net))
        return;
    for (int32_t node = 0; node < LENGTH(tree->nodes); node++) {
        if (!is_end_of_branch(&tree->nodes[node]))
            continue;
        Branch branch = branch_at(tree, node, split);
        if (MIN(branch.ends[DRIVER_END]->level, branch.ends[SINK_END]->level) > split)
            continue;
        Move move = {tree->wiring.net,
                     first_terminal_below(tree, node),
                     tree->nodes[node].terminals,
                     leaks_below(hider, tree, node),
                     least_price(hider, &branch),
                     {branch.ends[DRIVER_END]->at, branch.ends[SINK_END]->at}};
        arrput(hider->moves, move);
    }
}

static void survey_net(Hider *hider, int32_t net) {
    const Router *router = hider->disguiser->router;
    RouteTree tree = router_tree(router, net);
    for (int32_t node = 0; node < LENGTH(tree.nodes); node++) {
        if (node_is_virtual_pin(&tree, node, hider->disguiser->split))
            add_virtual_pin(hider, tree.nodes[node].at, net);
        if (tree.nodes[node].terminal != NOT_FOUND) {
            float *leak = leak_of(hider, &tree, &tree.nodes[node]);
            *leak = (float)(LEAST_LEAK + (1 - LEAST_LEAK) * *leak);
        }
    }
    list_moves(hider, &tree);
    route_tree_free(&tree);
}

// NOT_FOUND if a reroute has joined the net in another way.
static int32_t node_of_move(const RouteTree *tree, const Move *move) {
    int32_t node = tree->terminals[move->first_terminal].node;
    while (node != NOT_FOUND && tree->nodes[node].terminals < move->terminals)
        node = tree->nodes[node].parent;
    bool is_found = node != NOT_FOUND && is_end_of_branch(&tree->nodes[node]) &&
                    tree->nodes[node].terminals == move->terminals;
    return is_found ? node : NOT_FOUND;
}

static void record(Hider *hider, const RouteTree *tree, const Branch *branch, double left) {
    foreach (node, tree->nodes, nodes_below(tree, branch->node))
        if (node->terminal != NOT_FOUND)
            *leak_of(hider, tree, node) *= (float)left;
    for (RouteEnd end = 0; end < ROUTE_ENDS && !branch->virtual_pins; end++)
        add_virtual_pin(hider, branch->ends[end]->at, tree->wiring.net);
}

static double worth_of(const Move *move) {
    return move->gain / move->price;
}

static void try_branch(Hider *hider, Move *move, const RouteTree *tree, int32_t node, double bar) {
    Router *router = hider->disguiser->router;
    Branch branch = branch_at(tree, node, hider->disguiser->split);
    double left = share_left(hider, move->net, &branch);
    move->gain = (1 - left) * leaks_below(hider, tree, node);
    move->is_settled = move->gain < LEAST_GAIN;
    if (move->is_settled || worth_of(move) < bar)
        return;
    int32_t mark = router_mark(router);
    RerouteResult result = disguise_branch(hider->disguiser, tree, node, hider->is_hasty);
    move->is_settled = true;
    if (result.status != ROUTE_DONE)
        return;
    double price = price_of(hider, result.added);
    hider->surcharges += move->is_routed ? 0 : price - move->price;
    hider->first_trials += !move->is_routed;
    move->is_routed = true;
    move->price = price;
    if (worth_of(move) < bar && !hider->is_hasty) {
        router_undo(router, mark);
        move->is_settled = false;
    } else if (budget_admit(hider->budget, move->net, mark)) {
        record(hider, tree, &branch, left);
    }
}

static void try_move(Hider *hider, Move *move, double bar) {
    RouteTree tree = router_tree(hider->disguiser->router, move->net);
    int32_t node = node_of_move(&tree, move);
    if (node == NOT_FOUND)
        move->is_settled = true;
    else
        try_branch(hider, move, &tree, node, bar);
    route_tree_free(&tree);
}

static int by_worth(const void *left, const void *right) {
    const Move *a = left, *b = right;
    if (worth_of(a) != worth_of(b))
        return COMPARE(worth_of(b), worth_of(a));
    if (a->net != b->net)
        return COMPARE(a->net, b->net);
    return a->terminals != b->terminals ? COMPARE(a->terminals, b->terminals)
                                        : COMPARE(a->first_terminal, b->first_terminal);
}

static bool may_go_on(const Hider *hider) {
    return !budget_is_spent(hider->budget) &&
           router_effort(hider->disguiser->router) < hider->most_effort;
}

static void start_haste(Hider *hider) {
    hider->is_hasty = true;
    double surcharge = MAX(hider->surcharges, 0) / (double)MAX(hider->first_trials, 1);
    foreach (move, hider->moves)
        move->price += move->is_routed ? 0 : surcharge;
}

static void play_round(Hider *hider) {
    SORT(hider->moves, by_worth);
    double bar = ROUND_FACTOR * worth_of(hider->moves);
    int32_t open = 0;
    foreach (move, hider->moves) {
        if (worth_of(move) >= bar && may_go_on(hider))
            try_move(hider, move, bar);
        if (!move->is_settled)
            hider->moves[open++] = *move;
    }
    arrsetlen(hider->moves, (size_t)open);
}

static void play_rounds(Hider *hider, int64_t effort) {
    const Router *router = hider->disguiser->router;
    hider->most_effort = router_effort(router) + effort;
    while (LENGTH(hider->moves) && may_go_on(hider)) {
        play_round(hider);
        progress("hiding", MAX(router_added_cost(router).vias, 0), hider->budget->most.vias + 1);
    }
}

static bool has_half_left(const Budget *budget) {
    WiringCost added = router_added_cost(budget->router);
    return MAX(added.vias, 0) < budget->most.vias / 2 && added.wire < budget->most.wire / 2;
}

// A lone cut hides nothing, so where the BEOL is nearly empty no cut is worth being the first. Then
// all are listed again, and the best that the budget can pay for count as each other's rivals.
static void presume_cuts(Hider *hider) {
    const Router *router = hider->disguiser->router;
    for (int32_t net = 0; net < LENGTH(router_layout(router)->def->nets); net++)
        if (!router_lock_reason(router, net)) {
            RouteTree tree = router_tree(router, net);
            list_moves(hider, &tree);
            route_tree_free(&tree);
        }
    SORT(hider->moves, by_worth);
    double spent = price_of(hider, router_added_cost(router));
    foreach (move, hider->moves) {
        spent += move->price;
        for (RouteEnd end = 0; end < ROUTE_ENDS && spent <= 1; end++)
            add_virtual_pin(hider, move->ends[end], move->net);
    }
}

void hide_netlist(const Disguiser *disguiser, Budget *budget, float *leaks) {
    Hider hider = {disguiser, budget, .virtual_pins = rect_index_new(NULL, 0)};
    hider.leaks = leaks;
    int64_t nets = LENGTH(router_layout(disguiser->router)->def->nets);
    for (int32_t net = 0; net < nets; net++)
        if (!router_lock_reason(disguiser->router, net))
            survey_net(&hider, net);
    play_rounds(&hider, PATIENCE + PATIENCE_A_NET * nets);
    if (!LENGTH(hider.moves) && has_half_left(budget)) {
        presume_cuts(&hider);
        play_rounds(&hider, PATIENCE);
    }
    start_haste(&hider);
    play_rounds(&hider, HASTY_EFFORT_A_NET * nets);
    progress("hiding", budget->most.vias + 1, budget->most.vias + 1);
    arrfree(hider.moves);
    arrfree(hider.pin_nets);
    arrfree(hider.found);
    rect_index_free(&hider.virtual_pins);
}
