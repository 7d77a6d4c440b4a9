/* A trace is a line with its version, and then one zstd frame with a checksum. That holds a line of JSON about the run,
 * and the reference's records as they have passed through the channel. */
#include "driver/call.h"
#include "driver/debugging/debugging.h"
#include "support/hash.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

#define TRACE_MARK "heddle-trace "

enum { COMPRESSION_LEVEL = 1, BUFFER_BYTES = 1 << 17, LONGEST_HEADING = 1 << 26 };

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Without their folders, so that a trace can go to another machine. */
static const char *source_names(const Debugging *debugging)
{
    Strings names = {0};
    Sources sources = sources_of(debugging->arena, &debugging->reference.call);
    EACH (source, sources)
        PUSH(debugging->arena, names, basename(source->file));
    if (names.count)
        qsort((void *)names.items, (size_t)names.count, sizeof(char *), by_text);
    return strings_join(debugging->arena, &names, " ");
}

static const char *input_digest(const Debugging *debugging)
{
    Contents input = read_file(debugging->arena, debugging->input);
    return arena_format(debugging->arena, "%016" PRIx64, hash_bytes(HASH_START, input.bytes, input.size));
}

static const char *heading_of(const Debugging *debugging)
{
    json_object *heading = json_map(debugging->arena);
    add_text(heading, "sources", source_names(debugging));
    add_text(heading, "arguments", shell_text(debugging->arena, debugging->arguments));
    add_text(heading, "input", input_digest(debugging));
    add_text(heading, "level", level_name(debugging->level));
    add_truth(heading, "declares_arrays", debugging->channel->declares_arrays);
    add_text(heading, "blocks", read_file(debugging->arena, debugging->block_list).bytes);
    return arena_format(debugging->arena, "%s\n", json_object_to_json_string_ext(heading, JSON_C_TO_STRING_PLAIN));
}

/* Returns whether all could be written. */
static bool compress(ZSTD_CCtx *context, FILE *file, const char *bytes, size_t size, ZSTD_EndDirective directive)
{
    static char buffer[BUFFER_BYTES];
    ZSTD_inBuffer input = {bytes, size, 0};
    for (size_t left = 1; directive == ZSTD_e_end ? left : input.pos < size;) {
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        left = ZSTD_compressStream2(context, &output, &input, directive);
        if (ZSTD_isError(left) || fwrite(buffer, 1, output.pos, file) != output.pos)
            return false;
    }
    return true;
}

static bool drain_channel(Debugging *debugging, ZSTD_CCtx *context, FILE *file)
{
    Channel *channel = debugging->channel;
    for (int64_t read = 0, turns = 0;;) {
        int64_t size = atomic_load(&channel->written) - read;
        size = size < BUFFER_BYTES ? size : BUFFER_BYTES;
        if (!size && !debugging->reference.process)
            return true;
        if (!compress(context, file, ring_at(channel, read), (size_t)size, ZSTD_e_continue))
            return false;
        atomic_store(&channel->read, read += size);
        turns = size ? 0 : turns + 1;
        if (!size && !has_ended(debugging, &debugging->reference))
            give_way(turns);
    }
}

/* An earlier trace of that name stays until the new one is whole. A link, a pipe or a device is written through. */
int64_t record_trace(Debugging *debugging, const char *path)
{
    struct stat status;
    bool is_special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *partial = arena_format(debugging->arena, "%s.%d.part", path, getpid()),
               *heading = heading_of(debugging);
    FILE *file = fopen(is_special ? path : partial, is_special ? "we" : "wxe");
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!file || !context)
        fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(errno));
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    start_side(debugging, &debugging->reference);
    bool is_written = fprintf(file, TRACE_MARK "%d\n", TRACE_VERSION) > 0 &&
                      compress(context, file, heading, strlen(heading), ZSTD_e_continue) &&
                      drain_channel(debugging, context, file) && compress(context, file, NULL, 0, ZSTD_e_end);
    int64_t size = ftell(file);
    ZSTD_freeCCtx(context);
    if (fclose(file) == 0 && is_written && (is_special || rename(partial, path) == 0))
        return size;
    const char *cause = strerror(errno);
    remove(partial);
    atomic_store(&debugging->channel->is_abandoned, true);
    finish_side(debugging, &debugging->reference);
    fail(STATUS_FAULT, "cannot write '%s': %s", path, cause);
}

typedef struct {
    const char *path;
    FILE *file;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
    bool is_finished;
    char buffer[BUFFER_BYTES];
} Reader;

static void close_reader(void *reader)
{
    fclose(((Reader *)reader)->file);
    ZSTD_freeDCtx(((Reader *)reader)->context);
}

/* Returns the number of bytes, which is 0 only at the end. */
static size_t decompress(Reader *reader, void *bytes, size_t room)
{
    ZSTD_outBuffer output = {bytes, room, 0};
    while (!output.pos && !reader->is_finished) {
        if (reader->input.pos == reader->input.size && !feof(reader->file) && !ferror(reader->file))
            reader->input = (ZSTD_inBuffer){reader->buffer, fread(reader->buffer, 1, BUFFER_BYTES, reader->file), 0};
        size_t before = reader->input.pos, left = ZSTD_decompressStream(reader->context, &output, &reader->input);
        if (ZSTD_isError(left))
            fail(STATUS_FAULT, "the trace '%s' is damaged (%s); record it again", reader->path,
                 ZSTD_getErrorName(left));
        if (left && !output.pos && reader->input.pos == before)
            fail(STATUS_FAULT, "the trace '%s' is cut off; record or copy it again", reader->path);
        reader->is_finished = !left;
    }
    return output.pos;
}

static void check_version(Reader *reader)
{
    char line[sizeof TRACE_MARK + 16] = "";
    if (!fgets(line, sizeof line, reader->file) && ferror(reader->file))
        fail(STATUS_FAULT, "cannot read '%s': %s", reader->path, strerror(errno));
    if (!starts_with(line, TRACE_MARK))
        fail(STATUS_FAULT, "'%s' is not a trace of 'heddle debug'; '--record' writes one", reader->path);
    if (!strchr(line, '\n'))
        fail(STATUS_FAULT, "the trace '%s' is cut off; record or copy it again", reader->path);
    long version = strtol(line + strlen(TRACE_MARK), NULL, 10);
    if (version != TRACE_VERSION)
        fail(STATUS_FAULT, "the trace '%s' has format version %ld, and this Heddle reads version %d; record it again",
             reader->path, version, TRACE_VERSION);
}

/* Reads up to the first record. The reader and `*heading` last as long as the arena. */
static Reader *open_trace(Arena *arena, const char *path, const char **heading)
{
    Reader *reader = NEW(arena, Reader);
    *reader = (Reader){path, fopen(path, "re")};
    if (!reader->file || !(reader->context = ZSTD_createDCtx()))
        fail(STATUS_FAULT, "cannot read '%s': %s", path, strerror(errno));
    arena_defer(arena, close_reader, reader);
    check_version(reader);
    LIST(char) line = {0};
    for (char next; line.count < LONGEST_HEADING && decompress(reader, &next, 1) && next != '\n';)
        PUSH(arena, line, next);
    PUSH(arena, line, '\0');
    *heading = line.items;
    return reader;
}

static void check_origin(const Debugging *debugging, const char *path, json_object *heading)
{
    Arena *arena = debugging->arena;
    const char *sources = text_at(heading, "sources"), *arguments = text_at(heading, "arguments");
    if (strcmp(sources, source_names(debugging)) != 0)
        fail(STATUS_FAULT,
             "the trace '%s' is of another program: it was recorded from %s, and not from %s. If those are versions of "
             "one program, give --reference-files '%s'",
             path, sources, source_names(debugging), sources);
    if (option_value(debugging->call, "--args") &&
        strcmp(shell_text(arena, debugging->arguments), shell_text(arena, split_shell_words(arena, arguments))) != 0)
        fail(STATUS_FAULT, "the trace '%s' is of another run: it was recorded with --args '%s'", path, arguments);
    if (!text_is(heading, "input", input_digest(debugging)))
        fail(STATUS_FAULT, "the trace '%s' is of another run: it was recorded with another standard input", path);
}

void adopt_trace(Debugging *debugging, const char *path)
{
    SCOPED_ARENA *arena = arena_new();
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        fail(STATUS_FAULT, "the trace '%s' is a pipe, but must be read twice; save it in a file", path);
    const char *text;
    Reader *reader = open_trace(arena, path, &text);
    for (char *bytes = arena_allocate(arena, BUFFER_BYTES); decompress(reader, bytes, BUFFER_BYTES);)
        continue;
    json_object *heading = json_tokener_parse(text);
    if (!json_object_is_type(heading, json_type_object) || !find_level(text_at(heading, "level"), &debugging->level))
        fail(STATUS_FAULT, "the trace '%s' is damaged (it has no heading); record it again", path);
    check_origin(debugging, path, heading);
    debugging->arguments = split_shell_words(debugging->arena, text_at(heading, "arguments"));
    debugging->channel->declares_arrays = is_true_at(heading, "declares_arrays");
    const char *blocks = text_at(heading, "blocks");
    save_file(debugging->block_list, contents_of(blocks));
    json_object_put(heading);
}

void run_against_trace(Debugging *debugging, const char *path)
{
    Channel *channel = debugging->channel;
    const char *heading;
    Reader *reader = open_trace(debugging->arena, path, &heading);
    start_side(debugging, &debugging->tested);
    for (int64_t written = 0, turns = 0; !reader->is_finished && !has_ended(debugging, &debugging->tested);) {
        bool has_room = written + BUFFER_BYTES <= atomic_load(&channel->read) + RING_BYTES;
        turns = has_room ? 0 : turns + 1;
        if (has_room)
            atomic_store(&channel->written,
                         written += (int64_t)decompress(reader, ring_at(channel, written), BUFFER_BYTES));
        else
            give_way(turns);
    }
    atomic_store(&channel->is_closed, true);
    finish_side(debugging, &debugging->tested);
}
