// Three ways to give cells their classes. Each also lists the classes in use, sorted.
#ifndef FABVEIL_CAPTIVE_LIBRARY_CLASSES_H
#define FABVEIL_CAPTIVE_LIBRARY_CLASSES_H

#include "captive/library/library.h"
#include "eda/liberty/liberty.h"

// `patterns` is an stb_ds array. A variant NAME__vN that matches none gets the class of NAME.
void classify_by_name(Library *library, const ClassPattern *patterns);

// A file with a cell's name or a pattern, and its class, on each line.
void classify_by_map(Library *library, const char *path);

// One class for each logic function, whatever the pins' names and order. Cells with state, or with
// over six inputs, share a class if their pins and functions are spelled alike.
void classify_by_function(Library *library, const Liberty *liberty);

// Adds to the library's sorted list of classes, unless the name is "" or is there already.
void library_add_class(Library *library, const char *name);

#endif
