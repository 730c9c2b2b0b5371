#include <string.h>

#include "base/output.h"
#include "cli/options.h"
#include "split/eval/die_map.h"
#include "split/eval/net_selection.h"

static const char *output = "-";
static int size = 700;
static NetSelection selection;

static const Option OPTIONS[] = {
    {"output", "FILE", "write the picture here instead of stdout", .path = &output, .letter = 'o'},
    {"size", "PIXELS", "of the die's longer side", .integer = &size, .least = 100, .most = 8000},
    NET_SELECTION_OPTIONS(selection),
    {0},
};

static const Tool TOOL = {"evaldie",
                          "Draw the die with the connections that an attack recovered and missed.",
                          .reads = "one design's choices from netmatch, with the answer key",
                          .writes = "a PNG file", OPTIONS};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (strcmp(output, "-") == 0)
        output_refuse_terminal();
    AttackStream stream = {reader_open("-"), .needs = PART_KEY | PART_CHOICES};
    Attack attack = {0};
    attack_next(&stream, &attack);
    net_selection_apply(&selection, &attack);
    Picture picture = die_map(&attack, size);
    if (attack_next(&stream, &attack))
        fail("the stream holds several designs; choose one with recshard");
    reader_close(stream.reader);
    picture_write_png(output_open(output), &picture);
    output_commit();
    picture_free(&picture);
    net_selection_free(&selection);
    return 0;
}
