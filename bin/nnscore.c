#include "base/options.h"
#include "data/models.h"
#include "split/scoring.h"

static const char *model_path = BUILT_IN_MODEL;

static const Tool TOOL = {
    "nnscore",
    "Score with a trained network.",
    .reads = "pairs from frag2feat",
    .writes = "the same designs, with each sink fragment's likeliest sources",
    .options =
        (const Option[]){
            {"model", "FILE", "a model from nntrain, instead of the built-in one",
             .path = &model_path, .letter = 'm'},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Model *model = model_open(model_path);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    split_score(reader, writer, model);
    reader_close(reader);
    writer_close(writer);
    model_free(model);
    return 0;
}
