// One design and all that the pipe has added to it so far.
#ifndef FABVEIL_SPLIT_DESIGN_ATTACK_H
#define FABVEIL_SPLIT_DESIGN_ATTACK_H

#include "split/design/choice.h"
#include "split/design/design_stream.h"
#include "split/design/pairs.h"

#define PIN_IMAGES_RECORD "pin_images"

// An image is rows of pixels, each with one byte a scale. The high four bits of a byte show the
// pin's own fragment from the split layer down, and the low four show all fragments.
enum {
    PIN_IMAGE_SIDE = 99,
    PIN_IMAGE_SCALES = 3,
    PIN_IMAGE_PIXELS = PIN_IMAGE_SIDE * PIN_IMAGE_SIDE,
    PIN_IMAGE_BYTES = PIN_IMAGE_PIXELS * PIN_IMAGE_SCALES,
};

typedef enum {
    PART_KEY = 1 << 0,
    PART_FEATURES = 1 << 1,
    PART_IMAGES = 1 << 2,
    PART_CANDIDATES = 1 << 3,
    PART_CHOICES = 1 << 4,
} Part;

// What made the candidates and the choices. A text is NULL, and the seed negative, if there was no
// such thing or the stream does not say.
typedef struct {
    const char *model; // its file's checksum
    const char *architecture;
    int64_t seed;       // of its training
    bool trained_on_it; // it had learned from this layout
    const char *method; // of netmatch
    bool fell_back;     // nnscore mixed in the choices of network flow
} Scoring;

typedef struct {
    Design design;
    unsigned parts; // those that were asked for and found
    AnswerKey key;
    Features features;
    uint8_t *images; // one for each virtual pin
    Connection *candidates, *choices;
    Scoring scoring;
    Arena arena; // holds its texts
} Attack;

// `needs`, `wants` and `drops` are sums of Parts.
typedef struct {
    Reader *reader;
    Writer *writer;    // gets every record that is not dropped; may be NULL
    unsigned needs;    // a design that lacks one of these is an error
    unsigned wants;    // read if present
    unsigned drops;    // used up by this tool, or outdated by what it adds
    bool drops_wiring; // from the design in memory; it stays in the stream
    // Unless NULL, it is called after each block of features, and may use up pairs. Nothing in the
    // attack has been checked by then.
    void (*take_pairs)(Attack *attack, void *context);
    void *context;
    int32_t designs_read; // starts as 0
} AttackStream;

// Empties `attack`, which starts zeroed, and reads the next design into it. Returns false after
// the last. What the caller writes before the next call belongs to this design.
bool attack_next(AttackStream *stream, Attack *attack);

// Fails, naming the program to run, unless the attack has all of `parts`.
void attack_require(const Attack *attack, unsigned parts);

void candidates_write(Writer *writer, const Connection *candidates, Scoring scoring);

#endif
