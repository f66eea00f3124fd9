/* A compiler's driver dies of a signal without passing it on, and its linker would write
   the output after we had removed it. A process group would take the child away from the
   terminal. So we adopt the orphans instead, and stop each as it becomes our child. */

#include "config.h"

#include "support/offspring.h"

#include "support/file.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { MAX_LISTED = 256, PAUSE_MS = 5, PATIENCE_MS = 2000 };

struct pid_list {
    pid_t items[MAX_LISTED];
    size_t count;
};

static bool is_listed(const struct pid_list *list, pid_t pid)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == pid)
            return true;
    return false;
}

static void add_if_child(struct pid_list *list, pid_t pid)
{
    siginfo_t info;
    if (pid > 0 && list->count < MAX_LISTED && !is_listed(list, pid) &&
        waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0)
        list->items[list->count++] = pid;
}

static void visit_process(int directory, const char *name, void *list)
{
    (void)directory;
    pid_t pid = 0;
    for (; *name >= '0' && *name <= '9'; name++)
        pid = 10 * pid + (*name - '0');
    add_if_child(list, pid);
}

/* KNOWN is first, even where there is no /proc. */
static struct pid_list list_children(pid_t known)
{
    struct pid_list list = {0};
    add_if_child(&list, known);
    directory_each("/proc", visit_process, &list);
    return list;
}

void offspring_stop(pid_t child, void (*when_slow)(void))
{
    /* Others came with the process, as from the shell's "2> >(tee log)", and are not ours. */
    const struct pid_list earlier = list_children(child);
    struct pid_list told = {0};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* What outlasts even SIGKILL is stuck in the kernel, and is left. */
    for (int waited = 0; waited < 2 * PATIENCE_MS; waited += PAUSE_MS) {
        const struct pid_list children = list_children(child);
        bool found = false;
        for (size_t i = 0; i < children.count; i++) {
            const pid_t pid = children.items[i];
            if (pid != child && is_listed(&earlier, pid))
                continue;
            found = true;
            if (waited >= PATIENCE_MS || !is_listed(&told, pid))
                kill(pid, waited < PATIENCE_MS ? SIGTERM : SIGKILL);
            waitpid(pid, NULL, WNOHANG);
        }
        if (!found)
            break;
        if (when_slow && waited == PATIENCE_MS / 2)
            when_slow();
        told = children;
        poll(NULL, 0, PAUSE_MS);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}
