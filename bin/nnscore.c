#include "captive/recognise/gate_scoring.h"
#include "cli/options.h"
#include "data/models.h"
#include "record/stream_kind.h"
#include "split/model/scoring.h"

static const char *model_path;
static bool with_gradients, without_fallback, writes_remainder;
static int most_pairs = DEFAULT_MOST_PAIRS;

static const Tool TOOL = {
    "nnscore",
    "Score with a trained network.",
    .runs_networks = true,
    .reads = "pairs from frag2feat, or cell images",
    .writes =
        "the same, with each sink fragment's likeliest sources or each image's likeliest gate",
    .options =
        (const Option[]){
            {"model", "FILE", "a model from nntrain, instead of the built-in one for pairs",
             .path = &model_path, .letter = 'm'},
            {"gradient", NULL, "for cell images: add the gradient of the predicted logit",
             .flag = &with_gradients},
            {"band", "PAIRS", "score a design with more pairs in bands, to bound the memory",
             .integer = &most_pairs, .least = 1, .most = 1e9},
            {"no-fallback", NULL, "never mix in network flow, even where the network is lost",
             .flag = &without_fallback},
            {"remainder", NULL, "write new pairs for what the model is unsure of, to train on",
             .flag = &writes_remainder},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Model *model = model_path ? model_open(model_path) : NULL;
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    bool of_images = stream_kind(reader, writer) == STREAM_OF_LIBRARIES;
    if (of_images && !model)
        fail("there is no built-in model for cell images; train one with nntrain and give -m FILE");
    if (of_images)
        options_refuse("to images", "band", "no-fallback", "remainder");
    else
        options_refuse("to pairs", "gradient");
    if (writes_remainder)
        options_refuse("to a remainder", "band", "no-fallback");
    model = model ? model : model_open(BUILT_IN_MODEL);
    if (of_images)
        gate_score(reader, writer, model, with_gradients);
    else if (writes_remainder)
        split_remainder(reader, writer, model);
    else
        split_score(reader, writer, model, (SplitScoring){most_pairs, !without_fallback});
    reader_close(reader);
    writer_close(writer);
    model_free(model);
    return 0;
}
