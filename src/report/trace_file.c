#include "report/trace_file.h"

#include "report/sink.h"

struct ol_trace_file {
    ol_sink sink;
    GString *line;
};

ol_trace_file *ol_trace_file_open(const char *path, ol_error *err)
{
    ol_sink sink;
    if (!ol_sink_open(&sink, path, err))
        return NULL;
    ol_trace_file *file = g_new(ol_trace_file, 1);
    *file = (ol_trace_file){sink, g_string_new(NULL)};
    return file;
}

static void read_record(void *context, const ol_record *record)
{
    ol_trace_file *file = context;
    ol_record_write_json(file->line, record);
    ol_sink_drain(&file->sink, file->line);
    if (record->kind == OL_RECORD_SETTLED)
        ol_sink_flush(&file->sink);
}

ol_trace_reader ol_trace_file_reader(ol_trace_file *file)
{
    return (ol_trace_reader){read_record, file};
}

bool ol_trace_file_close(ol_trace_file *file, ol_error *err)
{
    if (!file)
        return true;
    bool ok = ol_sink_close(&file->sink, err);
    g_string_free(file->line, TRUE);
    g_free(file);
    return ok;
}
