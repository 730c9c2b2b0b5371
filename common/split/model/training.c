#include "split/model/training.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "record/report.h"
#include "split/features/extraction.h"
#include "split/model/calibration.h"
#include "split/model/feature_selection.h"
#include "split/model/inputs.h"
#include "split/model/loss.h"
#include "split/model/prediction.h"
#include "split/model/training_record.h"

static const double DEFAULT_VALIDATION = 0.03;
static const double SHARE_WITHOUT_LIBERTY = 0.2; // of minibatches, so that --lib stays optional
static const double CONTINUING_RATE = 0.2;       // of the usual one, to keep what is known
static const float LONGEST_GRADIENT = 2;
enum { REPORTS = 5, FEW_QUERIES = 5000, MANY_QUERIES = 50000 };

typedef struct {
    const Architecture *architecture;
    Training training;
    Trainer trainer;
    Graph *graphs;
} TrainingRun;

static const Architecture *choose_architecture(SplitTraining split) {
    const Architecture *chosen = split.start ? architecture_of(split.start) : &SPLIT_CONTEXT;
    if (split.architecture && !architecture_named(split.architecture))
        fail("the stream holds split layouts, which '%s' cannot read; give --arch %s, %s or %s",
             split.architecture, SPLIT_CONTEXT.name, SPLIT_VEC.name, SPLIT_VECIMG.name);
    if (split.architecture && split.start && architecture_named(split.architecture) != chosen)
        fail("%s: this is a %s model; leave out --arch to continue from it", split.start->source,
             chosen->name);
    chosen = split.architecture ? architecture_named(split.architecture) : chosen;
    if (split.is_loss_given && !chosen->is_pairwise)
        fail_usage("%s has a loss of its own; give --loss with --arch %s or %s", chosen->name,
                   SPLIT_VEC.name, SPLIT_VECIMG.name);
    return chosen;
}

// Whole nets are held out, since one sink's answer gives away its net-mates'. Returns whether
// anything is left to learn from.
static bool hold_out(Graph *graph, double share, Random random) {
    bool has_labels = false;
    foreach (fragment, graph->fragments) {
        Random draw = random_fork(random, (uint64_t)fragment->net);
        fragment->held_out = fragment->net != NONE && random_uniform(&draw) < share;
        has_labels |= counts_in_loss(fragment);
    }
    return has_labels && graph->links.count > 0;
}

// The first design decides which features the model reads.
static void prepare_features(Model *model, Attack *attack, const char *wanted, bool is_first) {
    if (is_first && model->source)
        select_added_features(model, &attack->features);
    else if (is_first)
        select_features(model, &attack->features, wanted);
    const char *unread = wanted ? NULL : unread_added_feature(model, &attack->features);
    if (unread)
        fail("%s has the feature '%s', which the first design lacks; add it to all or to none",
             attack->design.name, unread);
    if (lacks_known_features(model, &attack->features))
        features_complete(&attack->features, &attack->design);
}

static void read_graphs(TrainingRun *run, Reader *reader, const char *features) {
    const Architecture *architecture = run->architecture;
    Model *model = run->trainer.model;
    AttackStream stream = {reader, .needs = PART_KEY | PART_FEATURES |
                                            (architecture->reads_images ? PART_IMAGES : 0)};
    Random random = random_fork_named(random_from_seed(run->training.seed), "validation");
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        prepare_features(model, &attack, features, stream.designs_read == 1);
        Graph graph = graph_new(&attack, architecture->is_pairwise);
        inputs_bind(model, &graph);
        if (!hold_out(&graph, run->training.validate,
                      random_fork(random, (uint64_t)stream.designs_read))) {
            graph_free(&graph);
            continue;
        }
        arrput(run->graphs, graph);
        model_remember_design(model, &attack.design);
    }
    if (!run->graphs)
        fail("no design has a cut net to learn from; split at a lower layer");
}

static void regularise(TrainingRun *run) {
    double queries = 0;
    foreach (graph, run->graphs)
        queries += graph_query_count(graph);
    float regularisation =
        (float)sqrt(FEW_QUERIES / fmin(fmax(queries, FEW_QUERIES), MANY_QUERIES));
    run->trainer.regularisation = regularisation;
    run->trainer.has_little_data = queries < MANY_QUERIES && !run->trainer.model->source;
    run->trainer.adam.uses_muon = run->architecture->uses_muon && !run->trainer.has_little_data;
    run->trainer.adam.decay = run->architecture->decay * regularisation * regularisation;
}

// The graph that each minibatch of an epoch draws its window from.
static int32_t *plan_epoch(const TrainingRun *run) {
    const Architecture *architecture = run->architecture;
    int32_t *plan = NULL, window = architecture->window;
    for (int32_t g = 0; g < LENGTH(run->graphs); g++) {
        int32_t windows = (graph_query_count(&run->graphs[g]) + window - 1) / window;
        for (int32_t i = 0; i < MIN(windows, architecture->most_windows); i++)
            arrput(plan, g);
    }
    return plan;
}

static double train_on_window(TrainingRun *run, const Graph *whole, Random random) {
    Graph window = graph_window(whole, run->architecture->window, &random);
    window.hides_liberty = random_uniform(&random) < SHARE_WITHOUT_LIBERTY;
    run->trainer.random = random_fork_named(random, "network");
    double loss = run->architecture->train_step(&run->trainer, &window);
    if (!isfinite(loss))
        fail("training has diverged; give a lower --rate");
    graph_free(&window);
    return loss;
}

static void run_epochs(TrainingRun *run) {
    int32_t *plan = plan_epoch(run), minibatches = LENGTH(plan), *order = NEW(int32_t, minibatches);
    int epochs = run->training.epochs;
    for (int epoch = 0; epoch < epochs; epoch++) {
        Random random = random_fork(random_from_seed(run->training.seed), (uint64_t)epoch);
        random_permutation(&random, order, minibatches);
        double loss = 0;
        for (int32_t i = 0; i < minibatches; i++) {
            run->trainer.rate = run->architecture->schedule(
                run->training.rate, epoch + (double)i / minibatches, epochs);
            loss += train_on_window(run, &run->graphs[plan[order[i]]], random_fork(random, i));
            progress("training", (int64_t)epoch * minibatches + i + 1,
                     (int64_t)epochs * minibatches);
        }
        if ((epoch + 1) * REPORTS / epochs > epoch * REPORTS / epochs)
            note("epoch %d of %d: loss %.3f", epoch + 1, epochs, loss / minibatches);
    }
    free(order);
    arrfree(plan);
}

typedef struct {
    CalibrationSample *examples;
    int64_t pins, right_pins;
    Arena arena;
} Validation;

static void validate_graph(Model *model, const Graph *graph, Validation *validation) {
    Connection *candidates = graph_candidates(model, graph, NULL);
    int32_t *first = connections_index(candidates, arrlast(graph->fragments).original + 1);
    foreach (fragment, graph->fragments) {
        int32_t count = first[fragment->original + 1] - first[fragment->original];
        validation->pins += fragment->held_out ? fragment->sink_pins : 0;
        if (!fragment->held_out || count == 0)
            continue;
        Connection *own =
            memcpy(ARENA_NEW(&validation->arena, Connection, count),
                   candidates + first[fragment->original], count * sizeof(Connection));
        arrput(validation->examples, ((CalibrationSample){own, count, fragment->source}));
        validation->right_pins += own->source == fragment->source ? fragment->sink_pins : 0;
    }
    free(first);
    arrfree(candidates);
}

static void validate(const TrainingRun *run) {
    Model *model = run->trainer.model;
    Validation validation = {0};
    for (int32_t g = 0; run->training.validate > 0 && g < LENGTH(run->graphs); g++) {
        validate_graph(model, &run->graphs[g], &validation);
        progress("validating", g + 1, LENGTH(run->graphs));
    }
    calibration_fit(model, validation.examples, LENGTH(validation.examples));
    if (validation.pins > 0)
        note("validation: CCR %.1f%% on the %lld sink pins of nets held out from the same layouts",
             percent((double)validation.right_pins, (double)validation.pins),
             (long long)validation.pins);
    arrfree(validation.examples);
    arena_free(&validation.arena);
}

Model *split_train(Reader *reader, Training training, SplitTraining split) {
    const Architecture *architecture = choose_architecture(split);
    if (training.epochs == 0)
        training.epochs = architecture->epochs;
    if (training.rate == 0)
        training.rate = architecture->rate * (split.start ? CONTINUING_RATE : 1);
    if (training.validate < 0)
        training.validate = DEFAULT_VALIDATION;
    Model *model = split.start ? split.start : model_new(architecture->name, training.seed);
    if (model->next)
        note("%s: training its general model, and leaving out its specialists", model->source);
    Adam adam = {.longest_gradient = LONGEST_GRADIENT};
    TrainingRun run = {.architecture = architecture,
                       .training = training,
                       .trainer = {.model = model, .adam = adam, .loss = split.loss}};
    read_graphs(&run, reader, split.features);
    inputs_fit(model, run.graphs, LENGTH(run.graphs));
    regularise(&run);
    run_epochs(&run);
    validate(&run);
    foreach (graph, run.graphs)
        graph_free(graph);
    arrfree(run.graphs);
    adam_free(&run.trainer.adam);
    return model;
}
