#include "captive/recognise/gate_training.h"
#include "cli/options.h"
#include "data/models.h"
#include "record/stream_kind.h"
#include "split/model/training.h"

static const char *output = "-", *start_path, *architecture, *features;
static int loss = LOSS_SOFTMAX, by_cell;
static double smoothing = 0.1;
static bool upright;
static Training training = {.validate = -1, .seed = 1};

static const Tool TOOL = {
    "nntrain",
    "Train a network.",
    .runs_networks = true,
    .reads = "pairs from frag2feat, with the answer key, or labelled cell images",
    .writes = "the model, unless --output is given",
    .options =
        (const Option[]){
            {"output", "FILE", "where to write the model", .path = &output, .letter = 'o'},
            {"arch", "NAME",
             "for pairs: split-context (the best, and the default), split-vec or split-vecimg; "
             "for images: recognet (the default), narrow, shallow, deep, template or a list of "
             "layers",
             .text = &architecture},
            {"model", "FILE", "a model to continue from, or 'built-in'", .path = &start_path,
             .letter = 'm'},
            {"features", "LIST", "for pairs: learn from these features alone, as in across,along",
             .text = &features},
            {"loss", "NAME", "for split-vec and split-vecimg", .choice = &loss,
             .choices = SPLIT_LOSS_NAMES},
            {"epochs", "N", "passes over the input, instead of the architecture's own",
             .integer = &training.epochs, .least = 1, .most = 100000},
            {"rate", "X", "the highest learning rate, instead of the architecture's own",
             .real = &training.rate, .least = 1e-9, .most = 1},
            {"validate", "SHARE",
             "share of the input to hold out, instead of the architecture's default",
             .real = &training.validate, .least = 0, .most = 0.9},
            {"by", "UNIT", "for images: hold out copies of every cell, or whole cells",
             .choice = &by_cell, .choices = (const char *const[]){"copy", "cell", NULL}},
            {"smoothing", "SHARE",
             "for images: the share of each label that is spread over all classes",
             .real = &smoothing, .least = 0, .most = 0.5},
            {"upright", .help = "for images: learn one orientation only, as in the CAPTIVE paper",
             .flag = &upright},
            SEED_OPTION(&training.seed),
            {0},
        },
};

static Model *train_on_images(Reader *reader, Model *start) {
    options_refuse("to images", "loss", "features");
    if (is_template_matching(architecture))
        options_refuse("to templates", "epochs", "rate", "smoothing");
    if (training.validate == 0)
        options_refuse("when nothing is held out", "by");
    if (training.validate == 0 && is_template_matching(architecture))
        options_refuse("to templates when nothing is held out", "seed");
    bool by_copy = option_given("by") && !by_cell;
    return gate_train(reader, training,
                      (GateTraining){.architecture = architecture,
                                     .start = start,
                                     .by_cell = by_cell,
                                     .smoothing = smoothing,
                                     .upright = upright,
                                     .by_copy = by_copy});
}

static Model *train_on_pairs(Reader *reader, Model *start) {
    options_refuse("to pairs", "by", "smoothing", "upright");
    if (start)
        options_refuse("to a model that is trained further", "features");
    return split_train(reader, training,
                       (SplitTraining){.architecture = architecture,
                                       .start = start,
                                       .loss = loss,
                                       .is_loss_given = option_given("loss"),
                                       .features = features});
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Model *start = start_path ? model_open(start_path) : NULL;
    Reader *reader = reader_open("-");
    Writer *writer = writer_open(output); // now, so that a bad path costs no training
    Model *model = stream_kind(reader, NULL) == STREAM_OF_LIBRARIES ? train_on_images(reader, start)
                                                                    : train_on_pairs(reader, start);
    reader_close(reader);
    model_write(model, writer);
    writer_close(writer);
    model_free(model);
    return 0;
}
