#include "http/process.h"

#include "http/janitor.h"
#include "http/session.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAIL_BYTES = 16384, TAIL_LINES = 30, LINE_CHARACTERS = 300, READS_PER_POLL = 64 };

struct ol_process {
    GPid pid;
    int output; /* -1 once all its writers have gone. */
    GString *tail;
    ol_janitor janitor;
    bool succeeded;
    char ending[80]; /* Empty while the first process runs. */
};

/* The group first, and then those of the session that have left it, as timeout(1) does. */
static const char kill_session[] =
    "session=$1; kill -s KILL -- \"-$session\"; for stat in /proc/[0-9]*/stat; do"
    " read -r line <\"$stat\" && set -- ${line##*) } && [ \"$4\" = \"$session\" ] &&"
    " kill -s KILL \"${line%% *}\"; done";

/* Runs in the child, between fork and exec. */
static void prepare_child(G_GNUC_UNUSED void *data)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* Covers the moment before its janitor is there. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* GLib's message names the program, in quotes that depend on the locale, and ends "(cause)". */
static bool fail_to_start(const ol_program *program, const GError *error, ol_error *err)
{
    const char *cause = strrchr(error->message, '(');
    if (!cause || error->code == G_SPAWN_ERROR_CHDIR)
        return ol_fail(err, "cannot start '%s': %s", program->command[0], error->message);
    bool is_shell_line = !program->command[1] && strchr(program->command[0], ' ');
    return ol_fail(err, "cannot start '%s': %.*s%s", program->command[0],
                   (int)strcspn(cause + 1, ")"), cause + 1,
                   is_shell_line ? "\nNo shell splits it: put commas between the arguments." : "");
}

static bool spawn(ol_process *process, const ol_program *program, ol_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ol_fail(err, "cannot start '%s': %s", program->command[0], g_strerror(errno));
    process->output = ends[0];
    fcntl(process->output, F_SETFL, O_NONBLOCK);
    g_autoptr(GError) error = NULL;
    GPid pid;
    bool started = g_spawn_async_with_fds(program->folder, (char **)program->command,
                                          (char **)program->environment,
                                          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP,
                                          prepare_child, NULL, &pid, -1, ends[1], ends[1], &error);
    close(ends[1]);
    if (!started)
        return fail_to_start(program, error, err);
    process->pid = pid;
    g_autofree char *session = g_strdup_printf("%d", pid);
    return ol_janitor_hire(&process->janitor, kill_session, session, err);
}

ol_process *ol_process_start(const ol_program *program, GString *tail, ol_error *err)
{
    ol_process *process = g_new(ol_process, 1);
    *process = (ol_process){.output = -1, .tail = tail};
    if (spawn(process, program, err))
        return process;
    ol_process_free(process);
    return NULL;
}

static void read_output(ol_process *process)
{
    char bytes[TAIL_BYTES];
    for (int i = 0; i < READS_PER_POLL && process->output >= 0; i++) {
        ssize_t length = read(process->output, bytes, sizeof bytes);
        if (length < 0)
            return;
        if (length == 0) {
            close(process->output);
            process->output = -1;
        }
        g_string_append_len(process->tail, bytes, length);
        if (process->tail->len > TAIL_BYTES)
            g_string_erase(process->tail, 0, (gssize)process->tail->len - TAIL_BYTES);
    }
}

/* The process is not reaped, so that its id cannot pass to another group while we may signal it. */
static void check_ending(ol_process *process)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        process->succeeded = true; /* SIGCHLD is ignored, so its status is lost. */
        g_strlcpy(process->ending, "ended", sizeof process->ending);
    } else if (info.si_pid != 0 && info.si_code == CLD_EXITED) {
        process->succeeded = info.si_status == 0;
        g_snprintf(process->ending, sizeof process->ending, "exited with status %d",
                   info.si_status);
    } else if (info.si_pid != 0) {
        g_snprintf(process->ending, sizeof process->ending, "was killed by signal %d (%s)",
                   info.si_status, g_strsignal(info.si_status));
    }
}

bool ol_process_poll(ol_process *process)
{
    if (!*process->ending)
        check_ending(process);
    read_output(process);
    return !*process->ending;
}

bool ol_process_succeeded(const ol_process *process)
{
    return process->succeeded;
}

const char *ol_process_ending(const ol_process *process)
{
    return process->ending;
}

GPid ol_process_session(const ol_process *process)
{
    return process->pid;
}

void ol_process_free(ol_process *process)
{
    if (!process)
        return;
    if (process->pid != 0) {
        kill(-process->pid, SIGKILL);
        ol_session_kill(process->pid);
        ol_janitor_dismiss(&process->janitor);
        TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
    }
    if (process->output >= 0)
        close(process->output);
    g_free(process);
}

void ol_tail_write(GString *out, const GString *tail)
{
    g_autofree char *text = g_utf8_make_valid(tail->str, (gssize)tail->len);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    size_t n_lines = g_strv_length(lines);
    for (size_t i = n_lines - MIN(n_lines, TAIL_LINES); i < n_lines; i++) {
        char *line = g_strdelimit(g_strchomp(lines[i]), "\t", ' ');
        bool is_long = g_utf8_strlen(line, -1) > LINE_CHARACTERS;
        if (is_long)
            *g_utf8_offset_to_pointer(line, LINE_CHARACTERS) = '\0';
        g_string_append(out, "  | ");
        ol_text_append_visible(out, line);
        g_string_append(out, is_long ? "...\n" : "\n");
    }
}
