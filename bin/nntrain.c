#include "base/options.h"
#include "data/models.h"
#include "split/teaching.h"

static const char *output = "-", *start_path, *architecture;
static int loss = LOSS_SOFTMAX;
static Training training = {.validate = -1, .seed = 1};

static const Tool TOOL = {
    "nntrain",
    "Train a network.",
    .reads = "pairs from frag2feat, with the answer key",
    .writes = "the model, unless --output is given",
    .options =
        (const Option[]){
            {"output", "FILE", "where to write the model", .path = &output, .letter = 'o'},
            {"arch", "NAME", "split-context (the best, and the default), split-vec or split-vecimg",
             .text = &architecture},
            {"model", "FILE", "a model to continue from, or 'built-in'", .path = &start_path,
             .letter = 'm'},
            {"loss", "NAME", "for split-vec and split-vecimg", .choice = &loss,
             .choices = SPLIT_LOSS_NAMES},
            {"epochs", "N", "passes over the input, instead of the architecture's own",
             .integer = &training.epochs, .least = 1, .most = 100000},
            {"rate", "X", "the highest learning rate, instead of the architecture's own",
             .real = &training.rate, .least = 1e-9, .most = 1},
            {"validate", "SHARE", "of the input to hold out, instead of the architecture's own",
             .real = &training.validate, .least = 0, .most = 0.9},
            SEED_OPTION(&training.seed),
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Model *start = start_path ? model_open(start_path) : NULL;
    Reader *reader = reader_open("-");
    Writer *writer = writer_open(output); // now, so that a bad path costs no training
    Model *model = split_train(reader, training, (SplitTraining){architecture, start, loss});
    reader_close(reader);
    model_write(model, writer);
    writer_close(writer);
    model_free(model);
    return 0;
}
