#include "base/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/gunzip.h"
#include "base/memory.h"
#include "base/overwrite.h"
#include "base/pipe.h"
#include "base/provenance.h"

enum { BLOCK_SIZE = 1 << 17 };

// Three stages, each of which passes on what is not its format. Checksums come after a tar
// archive's end, so the stages that check them stand apart from the one that reads members.
typedef struct {
    const char *name;
    Gunzip *file;
    struct archive *decompressor, *archive;
    bool has_data;
    uint64_t gunzipped, decompressed; // bytes so far
    uint64_t outer_size;              // of a zip file, or of the archive that this is a member of
} Source;

static _Noreturn void fail_too_large(const char *name) {
    fail("%s: holds more than the limit of %zu GiB; give a part of the design", name,
         INPUT_SIZE_LIMIT >> 30);
}

// Each stage is checked, as a later one may pass over what an earlier one yields. The limit on
// growth refuses a decompression bomb long before that on size would.
static void check_size(const Source *source, uint64_t size) {
    uint64_t packed = source->outer_size ? source->outer_size : gunzip_taken(source->file);
    if (size > INPUT_FREE_GROWTH && size / INPUT_GROWTH_LIMIT > packed)
        fail("%s: unpacks to more than the limit of %d times its size; if it is sound, unpack it "
             "first",
             source->name, INPUT_GROWTH_LIMIT);
    if (size > INPUT_SIZE_LIMIT)
        fail_too_large(source->name);
}

static la_ssize_t read_gunzipped(struct archive *archive, void *context, const void **block) {
    (void)archive;
    Source *source = context;
    size_t size = gunzip_read(source->file, block);
    check_size(source, source->gunzipped += size);
    return (la_ssize_t)size;
}

// Passes on a libarchive result that is no error.
static la_ssize_t checked(const Source *source, struct archive *archive, la_ssize_t result) {
    if (result >= 0)
        return result;
    const char *cause =
        archive_error_string(archive) ? archive_error_string(archive) : "unreadable";
    if (archive_errno(archive) == ENOMEM || errno == ENOMEM)
        fail(OUT_OF_MEMORY);
    // libarchive has no codes for these.
    if (strstr(cause, "requires too much memory"))
        fail("%s: the zstd window is longer than 128 MiB; unpack it first, with zstd -d --long=31",
             source->name);
    if (strcasestr(cause, "unsupported"))
        fail("%s: the way it is packed cannot be read (%s); unpack it first", source->name, cause);
    fail("%s: the compressed data is damaged or cut short (%s); get the file again", source->name,
         cause);
}

static la_ssize_t read_decompressed(struct archive *archive, void *context, const void **block) {
    (void)archive;
    Source *source = context;
    size_t size = 0;
    la_int64_t offset = 0;
    if (source->has_data)
        source->has_data = checked(source, source->decompressor,
                                   archive_read_data_block(source->decompressor, block, &size,
                                                           &offset)) != ARCHIVE_EOF;
    check_size(source, source->decompressed += size);
    return source->has_data ? (la_ssize_t)size : 0;
}

static void open_stage(Source *source, struct archive *stage, archive_read_callback *read_block) {
    archive_read_support_format_empty(stage);
    archive_read_support_format_raw(stage);
    checked(source, stage, archive_read_open(stage, source, NULL, read_block, NULL));
}

// Only the directory at a zip file's end says which members are links, so where it can, libarchive
// reads the file by itself.
static bool open_zip_file(Source *source, int descriptor) {
    char magic[4];
    struct stat status;
    if (pread(descriptor, magic, sizeof magic, 0) != sizeof magic ||
        memcmp(magic, "PK\3\4", sizeof magic) != 0 || fstat(descriptor, &status) != 0)
        return false;
    source->outer_size = (uint64_t)status.st_size;
    lseek(descriptor, 0, SEEK_SET);
    checked(source, source->archive, archive_read_open_fd(source->archive, descriptor, BLOCK_SIZE));
    return true;
}

// Takes over the file, or reports why it could not be opened.
static Source *source_open(FILE *file, const char *name, uint64_t outer_size) {
    if (!file)
        fail("%s: %s", name, strerror(errno));
    Source *source = NEW(Source, 1);
    *source = (Source){name, gunzip_open(file, name), .outer_size = outer_size};

    errno = 0;
    struct archive *stage = source->decompressor = archive_read_new();
    archive_read_support_filter_bzip2(stage);
    archive_read_support_filter_xz(stage);
    archive_read_support_filter_zstd(stage);
    open_stage(source, stage, read_gunzipped);
    struct archive_entry *entry = NULL;
    source->has_data =
        checked(source, stage, archive_read_next_header(stage, &entry)) == ARCHIVE_OK;

    stage = source->archive = archive_read_new();
    archive_read_support_format_tar(stage);
    archive_read_support_format_zip(stage);
    if (!open_zip_file(source, fileno(file)))
        open_stage(source, stage, read_decompressed);
    return source;
}

static void source_close(Source *source) {
    const void *block = NULL;
    while (read_decompressed(NULL, source, &block) > 0 || read_gunzipped(NULL, source, &block) > 0)
        ; // checksums come last
    archive_read_free(source->archive);
    archive_read_free(source->decompressor);
    gunzip_close(source->file);
    free(source);
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *without_leading_dot(const char *path) {
    return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

typedef struct {
    const char *path;
    const char *link; // what it points to, if it is no file of its own
    bool is_encrypted;
} Member;

// Finds the next regular file or link; false after the last.
static bool next_member(const Source *source, Member *member) {
    struct archive_entry *entry = NULL;
    int status = 0;
    while ((status = archive_read_next_header(source->archive, &entry)) != ARCHIVE_EOF) {
        if (status != ARCHIVE_WARN)
            checked(source, source->archive, status);
        const char *path = archive_entry_pathname(entry);
        bool is_macos_metadata = path && strncmp(base_name(path), "._", 2) == 0;
        const char *hard_link = archive_entry_hardlink(entry);
        *member = (Member){.path = path ? without_leading_dot(path) : "",
                           .link = hard_link ? hard_link : archive_entry_symlink(entry),
                           .is_encrypted = archive_entry_is_encrypted(entry)};
        if ((archive_entry_filetype(entry) == AE_IFREG || member->link) && !is_macos_metadata)
            return true;
    }
    return false;
}

// Why the member cannot be read, and what to do; NULL if it can.
static const char *obstacle_of(const Member *member, Arena *arena) {
    if (member->link)
        return arena_format(arena, "the member '%s' is a link to '%s'; name that file instead",
                            member->path, member->link);
    if (member->is_encrypted)
        return arena_format(arena, "the member '%s' is encrypted; unpack it first", member->path);
    return NULL;
}

static void read_member(const Source *source, Input *input) {
    size_t capacity = 0;
    la_ssize_t size = 0;
    input->size = 0;
    do {
        if (input->size + BLOCK_SIZE >= capacity) {
            capacity = MIN(capacity + capacity / 4, INPUT_SIZE_LIMIT) + (size_t)8 * BLOCK_SIZE;
            input->bytes = reallocate(input->bytes, capacity);
        }
        size = archive_read_data(source->archive, input->bytes + input->size, BLOCK_SIZE);
        input->size += (size_t)checked(source, source->archive, size);
        check_size(source, input->size);
    } while (size > 0);
    input->bytes[input->size] = '\0';
}

static void read_chosen_member(const Source *source, const char *wanted, const char *extension,
                               Input *input) {
    // In the C locale libarchive drops a zip member's name if it is not ASCII.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    Arena arena = {0};
    const char *obstacle = NULL; // of the member chosen so far
    int members = 0, matches = 0;
    for (Member member; next_member(source, &member);) {
        bool is_match = wanted ? strcmp(member.path, without_leading_dot(wanted)) == 0
                               : strcasestr(base_name(member.path), extension) != NULL;
        // A link is chosen only while no file matches, and then only to be explained.
        bool is_chosen = (is_match || (!members && !wanted)) && !(member.link && matches);
        members += !member.link;
        matches += is_match && !member.link;
        if (is_chosen && !(obstacle = obstacle_of(&member, &arena)))
            read_member(source, input);
    }
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    if (obstacle)
        fail("%s: %s", source->name, obstacle);
    arena_free(&arena);
    if (wanted && !matches)
        fail("%s: the archive has no member '%s'", source->name, wanted);
    if (!wanted && members > 1 && matches != 1)
        fail("%s: the archive has %d %s files; name one member, as in '%s!MEMBER'", source->name,
             matches, extension, source->name);
}

static bool is_compressed(const Input *input) {
    static const char *const MAGICS[] = {"\x1f\x8b", "BZh", "\3757zXZ", "\x28\xb5\x2f\xfd"};
    for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
        if (strncmp(input->bytes, MAGICS[i], strlen(MAGICS[i])) == 0)
            return true;
    return false;
}

// For a member such as "a.def.gz".
static void decompress_member(const char *extension, uint64_t outer_size, Input *input) {
    Input packed = *input;
    *input = (Input){packed.name, NEW(char, 1)};
    Source *source = source_open(fmemopen(packed.bytes, packed.size, "r"), packed.name, outer_size);
    read_chosen_member(source, NULL, extension, input);
    source_close(source);
    input_free(&packed);
}

// Splits "ARCHIVE!MEMBER" at the last mark that a file's name precedes, as either part may hold
// marks too. `member` is NULL for a plain path.
static const char *file_of(const char *path, const char **member, Arena *arena) {
    for (size_t length = strlen(path); length > 0; length--) {
        if (path[length] && path[length] != '!')
            continue;
        const char *file = arena_text(arena, path, length);
        *member = path[length] ? path + length + 1 : NULL;
        if (strcmp(file, "-") == 0 || access(file, F_OK) == 0)
            return file;
    }
    *member = NULL;
    return path;
}

void input_protect(const char *path) {
    Arena arena = {0};
    const char *member = NULL;
    overwrite_note_input(file_of(path, &member, &arena));
    arena_free(&arena);
}

Input input_read(const char *path, const char *extension) {
    Input input = {.name = strcmp(path, "-") == 0 ? "stdin" : path, .bytes = NEW(char, 1)};
    struct stat status;
    if (stat(path, &status) == 0 && (size_t)status.st_size > INPUT_SIZE_LIMIT)
        fail_too_large(path);

    Arena arena = {0};
    const char *member = NULL, *file = file_of(path, &member, &arena);
    overwrite_note_input(file);
    bool is_stdin = strcmp(file, "-") == 0;
    Source *source =
        source_open(is_stdin ? fdopen(dup(STDIN_FILENO), "r") : fopen(file, "r"), input.name, 0);
    read_chosen_member(source, member, extension, &input);
    if (is_stdin && !input.size)
        pipe_follow_failure();
    uint64_t packed_size = MAX(source->outer_size, gunzip_taken(source->file));
    source_close(source);
    arena_free(&arena);
    if (is_compressed(&input))
        decompress_member(extension, packed_size, &input);
    input.checksum = provenance_add_input(input.bytes, input.size);
    return input;
}

void input_free(Input *input) {
    free(input->bytes);
    *input = (Input){0};
}
