// The files that a library was read from. They travel with it, so that cell2lib can keep all that
// was not edited.
#ifndef FABVEIL_CAPTIVE_LIBRARY_SOURCE_H
#define FABVEIL_CAPTIVE_LIBRARY_SOURCE_H

#include "eda/lef/lef.h"
#include "eda/liberty/liberty.h"
#include "record/writer.h"

typedef enum {
    SOURCE_GDS,
    SOURCE_LEF,
    SOURCE_LIBERTY,
    SOURCE_INCLUDED,   // a cell's entry in a file that the Liberty file includes
    SOURCE_TECHNOLOGY, // the other LEF files, one after another
    SOURCE_FORMATS
} SourceFormat;

// A cell's entry in a file, or what lies between two entries. A GDSII file is one piece.
typedef struct {
    const char *cell; // "" between entries
    char *bytes;      // stb_ds array, followed by a NUL that it does not count
} SourcePiece;

// Empty when zeroed.
typedef struct {
    SourcePiece *pieces[SOURCE_FORMATS]; // stb_ds arrays, in the file's order
    Arena arena;
} Sources;

void source_write(Writer *writer, SourceFormat format, const char *cell, const char *bytes,
                  size_t size);

// Writes the first file that has macros, with those of the other files after its own, and
// then those files.
void source_write_lef(Writer *writer, const Lef *lef);

// Writes the first file read.
void source_write_liberty(Writer *writer, const Liberty *liberty);

// Takes in the record if it is a source. Returns whether it was.
bool sources_read(const Record *record, void *sources);

// The same for a filter, which passes the record on: it returns false.
bool sources_note(const Record *record, void *sources);

// Joins the pieces of the LEF, which may be none, and reads its macros. The caller frees it.
void sources_parse_lef(const Sources *sources, Lef *lef);

// Reads all the LEF files, with their technology. The caller frees the result.
void sources_parse_technology(const Sources *sources, Lef *lef);
void sources_free(Sources *sources);

#endif
