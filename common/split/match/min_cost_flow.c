#include "split/match/min_cost_flow.h"

#include "base/array.h"
#include "base/random.h"

enum { NO_ARC = -1 };
// Searches share an allowance of servers to visit. Routed designs use less than one for each
// client; in a regular array, the last searches each cross the whole die.
enum { FIRST_ALLOWANCE = 1 << 16, ALLOWANCE_A_CLIENT = 32 };

typedef struct {
    int32_t room;
    int32_t *clients; // an stb_ds array
    int64_t price;    // makes every placed client's arc its cheapest; 0 while there is room

    // Of the search for one client.
    int32_t reached_in, settled_in;
    int64_t distance;
    int32_t via; // an arc
} Server;

typedef struct {
    int64_t distance;
    int32_t server;
} Entry;

typedef struct {
    const Arc *arcs;
    int32_t *first, *chosen; // for each client
    Server *servers;
    int64_t idle_cost, allowance;

    int32_t search; // counts from 1
    Entry *heap;
    int32_t *solved;

    // The cheapest way found to end the search: at a server with room, or else by leaving a client
    // out.
    int64_t length;
    const Server *vacant;
    int32_t idle_client;
} Solver;

static void heap_push(Entry **heap, Entry entry) {
    int32_t place = LENGTH(*heap);
    arrput(*heap, entry);
    for (; place > 0 && (*heap)[(place - 1) / 2].distance > entry.distance; place = (place - 1) / 2)
        (*heap)[place] = (*heap)[(place - 1) / 2];
    (*heap)[place] = entry;
}

static Entry heap_pop(Entry *heap) {
    Entry top = heap[0], last = arrpop(heap);
    int32_t place = 0;
    for (int32_t child = 1; child < LENGTH(heap); place = child, child = 2 * child + 1) {
        child += child + 1 < LENGTH(heap) && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return top;
}

// Considers moving a client. `base` is the search's distance to it, less what it pays now.
static void offer_moves(Solver *solver, int32_t client, int64_t base) {
    if (base + solver->idle_cost < solver->length) {
        solver->length = base + solver->idle_cost;
        solver->vacant = NULL;
        solver->idle_client = client;
    }
    for (int32_t a = solver->first[client]; a < solver->first[client + 1]; a++) {
        Server *server = &solver->servers[solver->arcs[a].server];
        int64_t distance = base + solver->arcs[a].cost + server->price;
        if (distance >= solver->length ||
            (server->reached_in == solver->search && server->distance <= distance))
            continue;
        server->reached_in = solver->search;
        server->distance = distance;
        server->via = a;
        if (server->room > 0) {
            solver->length = distance;
            solver->vacant = server;
        } else {
            heap_push(&solver->heap, (Entry){distance, solver->arcs[a].server});
        }
    }
}

// Dijkstra's search, through the servers that are full, while the allowance lasts.
static void find_room(Solver *solver) {
    while (LENGTH(solver->heap) > 0 && solver->heap[0].distance < solver->length) {
        int32_t index = heap_pop(solver->heap).server;
        Server *server = &solver->servers[index];
        if (server->settled_in == solver->search)
            continue;
        if (--solver->allowance == 0)
            return;
        server->settled_in = solver->search;
        arrput(solver->solved, index);
        foreach (client, server->clients)
            offer_moves(solver, *client,
                        server->distance - server->price -
                            solver->arcs[solver->chosen[*client]].cost);
    }
}

// Returns the server that the client has left, if any.
static const Server *move(Solver *solver, int32_t client, int32_t arc) {
    Server *left = NULL;
    if (solver->chosen[client] != NO_ARC) {
        left = &solver->servers[solver->arcs[solver->chosen[client]].server];
        int32_t place = 0;
        while (left->clients[place] != client)
            place++;
        arrdelswap(left->clients, place);
        left->room++;
    }
    solver->chosen[client] = arc;
    if (arc != NO_ARC) {
        Server *joined = &solver->servers[solver->arcs[arc].server];
        arrput(joined->clients, client);
        joined->room--;
    }
    return left;
}

static void place_client(Solver *solver, int32_t client) {
    if (solver->first[client] == solver->first[client + 1])
        return;
    solver->search++;
    solver->length = INT64_MAX;
    CLEAR(solver->heap);
    CLEAR(solver->solved);
    offer_moves(solver, client, 0);
    solver->allowance += ALLOWANCE_A_CLIENT;
    find_room(solver);
    if (solver->allowance == 0)
        return;
    foreach (index, solver->solved)
        solver->servers[*index].price += solver->length - solver->servers[*index].distance;
    const Server *vacant =
        solver->vacant ? solver->vacant : move(solver, solver->idle_client, NO_ARC);
    while (vacant)
        vacant = move(solver, solver->arcs[vacant->via].client, vacant->via);
}

// In random order, room is left all over the die until near the end. In the order of a regular
// layout, each client would push along all those before it.
static void place_all(Solver *solver, int32_t count) {
    int32_t *order = NEW(int32_t, count);
    Random random = random_from_seed(0);
    random_permutation(&random, order, count);
    for (int32_t i = 0; i < count; i++)
        place_client(solver, order[i]);
    free(order);
}

int32_t *min_cost_flow(const Arc *arcs, int32_t client_count, const int32_t *capacities,
                       int32_t server_count, int64_t idle_cost) {
    Solver solver = {arcs,
                     NEW(int32_t, client_count + 1),
                     NEW(int32_t, client_count),
                     NEW(Server, server_count),
                     idle_cost,
                     FIRST_ALLOWANCE};
    foreach (arc, arcs)
        solver.first[arc->client + 1]++;
    for (int32_t s = 0; s < server_count; s++)
        solver.servers[s].room = capacities[s];
    for (int32_t c = 0; c < client_count; c++) {
        solver.first[c + 1] += solver.first[c];
        solver.chosen[c] = NO_ARC;
    }
    place_all(&solver, client_count);
    for (int32_t s = 0; s < server_count; s++)
        arrfree(solver.servers[s].clients);
    arrfree(solver.heap);
    arrfree(solver.solved);
    free(solver.servers);
    free(solver.first);
    return solver.chosen;
}
