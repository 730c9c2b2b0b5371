// One design and all that the pipe has added to it so far.
#ifndef FABVEIL_SPLIT_DESIGN_ATTACK_H
#define FABVEIL_SPLIT_DESIGN_ATTACK_H

#include "split/design/choice.h"
#include "split/design/design_stream.h"
#include "split/design/pairs.h"

typedef enum {
    PART_KEY = 1 << 0,
    PART_FEATURES = 1 << 1,
    PART_IMAGES = 1 << 2,
    PART_CANDIDATES = 1 << 3,
    PART_CHOICES = 1 << 4,
} Part;

typedef struct {
    Design design;
    unsigned parts; // those that were asked for and found
    AnswerKey key;
    Features features;
    uint8_t *images; // see pin_image.h
    Guess *candidates, *choices;
    bool trained_on_it; // the model that scored the candidates had learned from this layout
} Attack;

// Set the first five members. Each of the last three is a sum of Parts.
typedef struct {
    Reader *reader;
    Writer *writer; // gets every record that is not dropped; may be NULL
    unsigned needs; // a design that lacks one of these is an error
    unsigned wants; // read if present
    unsigned drops; // used up by this tool, or outdated by what it adds
    int32_t designs_read;
} AttackStream;

// Empties `attack`, which starts zeroed, and reads the next design into it. Returns false after
// the last. What the caller writes before the next call belongs to this design.
bool attack_next(AttackStream *stream, Attack *attack);

// Fails, naming the program to run, unless the attack has all of `parts`.
void attack_require(const Attack *attack, unsigned parts);

void candidates_write(Writer *writer, const Guess *candidates, bool trained_on_it);

#endif
