// MessagePack in memory. msgpack-c returns a code when memory runs out; these end the program.
#ifndef FABVEIL_RECORD_BUFFER_H
#define FABVEIL_RECORD_BUFFER_H

#include <msgpack.h>

#include "record/column.h"

// Empties the buffer, and returns a packer that fills it.
msgpack_packer buffer_start(msgpack_sbuffer *buffer);

void text_pack(msgpack_packer *packer, const char *text);
void column_pack(msgpack_packer *packer, Column column);

// Whether a call of msgpack_unpack() or its kin has decoded a value.
bool is_unpacked(msgpack_unpack_return status);

#endif
