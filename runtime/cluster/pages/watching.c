/* Since Linux 6.7, the kernel can note which pages are written, without a signal and also by system calls. An older one
 * refuses these requests, and every page counts as written. */
#include "runtime/cluster/pages/pages.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Watching a range may split a mapping, of which a process has only so many. */
enum { FEWEST_WATCHED_BYTES = 16 * PAGE, MOST_WATCHED_RANGES = 8192, RANGES_PER_SCAN = 64 };

/* These are newer than the headers of the systems that Heddle is built on. */
enum { WATCHES_WITHOUT_SIGNALS = 1 << 15, IS_WATCHED = 1, IS_WRITTEN = 2, IS_FILE = 4, IS_PRESENT = 8 };

typedef struct {
    uint64_t begin, end, categories;
} Found;

typedef struct {
    uint64_t size, flags, begin, end, reached, found, capacity, most_pages, inverted, all_of, any_of, reported;
} Scan;

#define SCAN_PAGES _IOWR('f', 16, Scan)

static int watcher, page_map;

static bool can_watch(void)
{
    static int answer;
    if (!answer) {
        watcher = (int)syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY);
        page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
        answer = ioctl(watcher, UFFDIO_API, &(struct uffdio_api){UFFD_API, WATCHES_WITHOUT_SIGNALS}) == 0 ? 1 : -1;
    }
    return answer > 0;
}

static bool watch(Interval pages)
{
    struct uffdio_writeprotect request = {{pages.begin, pages.end - pages.begin}, UFFDIO_WRITEPROTECT_MODE_WP};
    return ioctl(watcher, UFFDIO_WRITEPROTECT, &request) == 0;
}

static void list_and_watch(Interval pages, Intervals *written)
{
    static int ranges;
    struct uffdio_register request = {{pages.begin, pages.end - pages.begin}, UFFDIO_REGISTER_MODE_WP};
    heddle_add_interval(written, pages.begin, pages.end);
    if (pages.begin == pages.end || watch(pages) || ranges == MOST_WATCHED_RANGES)
        return;
    ranges += ioctl(watcher, UFFDIO_REGISTER, &request) == 0 && watch(pages);
}

/* The kernel is asked for the pages that are certainly unwritten. Another process may write those of a file. */
void heddle_list_written(Interval pages, Intervals *written)
{
    Found found[RANGES_PER_SCAN];
    Scan scan = {sizeof scan,
                 .end = pages.end,
                 .found = (uintptr_t)found,
                 .capacity = RANGES_PER_SCAN,
                 .inverted = IS_WRITTEN | IS_FILE,
                 .all_of = IS_WATCHED | IS_WRITTEN | IS_FILE | IS_PRESENT};
    if (pages.end - pages.begin < FEWEST_WATCHED_BYTES || !can_watch()) {
        heddle_add_interval(written, pages.begin, pages.end);
        return;
    }
    for (int count = RANGES_PER_SCAN; count == RANGES_PER_SCAN && pages.begin < pages.end;) {
        scan.begin = pages.begin;
        count = ioctl(page_map, SCAN_PAGES, &scan);
        for (int i = 0; i < count; i++) {
            list_and_watch((Interval){pages.begin, found[i].begin}, written);
            pages.begin = found[i].end;
        }
    }
    list_and_watch(pages, written);
}
