/* ACC_TIME: the ledger as a table on standard error, in one write so that the tables of a job's ranks do not mix. */
#include "runtime/extensions/tools/ledger.h"
#include "runtime/extensions/tools/page.h"
#include "runtime/extensions/tools/tools.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum column { PLACE, WHAT, COUNT, TOTAL, EACH, MOVED, ACCESSED, OPERATIONS, SHARE, BOUND, COLUMN_COUNT };

static const char *const headings[COLUMN_COUNT] = {"source", "what",     "count",   "total ms", "each us",
                                                   "GB/s",   "all GB/s", "GFLOP/s", "of limit", "limit"};

struct line {
    struct page cells[COLUMN_COUNT];
};

static void add_rate(struct page *cell, double amount, const struct row *row, bool is_at_least)
{
    if (amount <= 0 || row->seconds <= 0)
        return;
    page_add(cell, "%s", is_at_least ? ">" : "");
    page_add_figure(cell, amount / row->seconds * 1e-9);
}

static void add_subject(struct page *cell, const struct row *row)
{
    page_add(cell, "%s", tools_verb(row->kind));
    if (row->kind == accc_work_launch && row->place.function) {
        page_add(cell, " in ");
        page_add_name(cell, row->place.function);
    } else if (row->moved_bytes > 0 && row->kind != accc_work_launch) {
        page_add(cell, " ");
        page_add_name(cell, row->name);
        page_add(cell, "%s", *row->name ? ", " : "");
        page_add_bytes(cell, row->moved_bytes / row->count);
    }
}

static void fill_line(struct line *line, const struct account *account, const struct row *row)
{
    struct page *cells = line->cells;
    struct verdict verdict = ledger_judge(account, row);
    bool has_unknown_trips = row->flags & accc_counts_unknown_trips;
    page_add_place(&cells[PLACE], &row->place);
    add_subject(&cells[WHAT], row);
    page_add(&cells[COUNT], "%.0f", row->count);
    page_add(&cells[TOTAL], "%.3f", row->seconds * 1e3);
    page_add(&cells[EACH], "%.1f", row->seconds / row->count * 1e6);
    add_rate(&cells[MOVED], row->moved_bytes, row, has_unknown_trips || (row->flags & accc_counts_indirect));
    add_rate(&cells[ACCESSED], row->accessed_bytes, row, has_unknown_trips);
    add_rate(&cells[OPERATIONS], row->operations, row, has_unknown_trips);
    if (verdict.bound) {
        page_add(&cells[SHARE], verdict.share < 0.0995 ? "%s%.1f%%" : "%s%.0f%%", verdict.is_at_least ? ">" : "",
                 verdict.share * 100);
        page_add(&cells[BOUND], "%s", verdict.bound);
    } else if (has_unknown_trips) {
        page_add(&cells[BOUND], "trip counts unknown");
    } else if (row->lacks_counts && row->kind == accc_work_launch) {
        page_add(&cells[BOUND], "no counts");
    }
}

static const char *cell_text(const struct line *line, enum column column)
{
    return line->cells[column].length ? line->cells[column].bytes : "-";
}

static void add_lines(struct page *page, const struct line *lines, size_t count)
{
    size_t widths[COLUMN_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            if (page_columns(cell_text(&lines[i], column)) > widths[column])
                widths[column] = page_columns(cell_text(&lines[i], column));
    for (size_t i = 0; i < count; i++) {
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            const char *text = cell_text(&lines[i], column);
            int padding = column == BOUND ? 0 : (int)(widths[column] - page_columns(text));
            bool is_number = column >= COUNT && column <= SHARE;
            page_add(page, "  %*s%s%*s", is_number ? padding : 0, "", text, is_number ? 0 : padding, "");
        }
        page_add(page, "\n");
    }
}

static void add_ceilings(struct page *page, const struct accc_prof_ceilings *ceilings)
{
    page_add(page, "  limits in GB/s:");
    for (unsigned i = 0; i < ceilings->level_count; i++) {
        page_add(page, "%s %s ", i ? "," : "", ceilings->levels[i].name);
        page_add_figure(page, ceilings->levels[i].bandwidth * 1e-9);
    }
    if (ceilings->upload > 0)
        page_add(page, ", link %.1f up and %.1f down", ceilings->upload * 1e-9, ceilings->download * 1e-9);
    page_add(page, "; in GFLOP/s: double %.0f, float %.0f; a launch %.1f us\n", ceilings->double_peak * 1e-9,
             ceilings->single_peak * 1e-9, ceilings->launch_seconds * 1e6);
}

static bool beats_ceilings(const struct account *account)
{
    for (size_t i = 0; i < account->row_count; i++)
        if (ledger_judge(account, &account->rows[i]).share > 1.25)
            return true;
    return false;
}

static void add_account(struct page *page, const struct account *account)
{
    page_add(page, "\n%s device %d, ", account->worker.type_name, account->worker.number);
    ledger_add_title(page, account);
    page_add(page, ": %.3f ms\n", account->seconds * 1e3);
    if (account->has_ceilings)
        add_ceilings(page, &account->ceilings);
    else
        page_add(page, "  its limits have not been measured\n");

    size_t count = account->row_count + 1;
    struct line *lines = tools_allocate(count, sizeof *lines);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        page_add(&lines[0].cells[column], "%s", headings[column]);
    for (size_t i = 1; i < count; i++)
        fill_line(&lines[i], account, &account->rows[i - 1]);
    add_lines(page, lines, count);
    if (beats_ceilings(account))
        page_add(page, "  Far over 100%% means too high an estimate, or limits measured on a busy machine: "
                       "ACC_REMEASURE=1 renews them.\n");
    for (size_t i = 0; i < count; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            page_free(&lines[i].cells[column]);
    free(lines);
}

void table_print(const struct ledger *ledger)
{
    if (ledger->is_childs && !ledger->account_count)
        return;
    struct page page = {.language = PAGE_PLAIN};
    page_add(&page, "\nOpenACC times of ");
    page_add_name(&page, program_invocation_short_name);
    if (tools_extension->rank() >= 0)
        page_add(&page, ", rank %ld", tools_extension->rank());
    page_add(&page, " (process %d), which ran for %.3f s\n", getpid(), ledger->seconds);
    for (size_t i = 0; i < ledger->account_count; i++)
        add_account(&page, &ledger->accounts[i]);
    page_add(&page,
             ledger->account_count
                 ? "\nTimes are measured. A kernel's bytes and operations are static estimates: GB/s counts each "
                   "element once,\n"
                   "\"all GB/s\" counts every load and store, and \">\" marks a count that leaves something out.\n"
                 : "It ran no kernel and no transfer.\n");
    /* What the program has printed comes first, unless a thread is still printing. */
    if (ftrylockfile(stdout) == 0) {
        (void)fflush(stdout);
        funlockfile(stdout);
    }
    page_write(&page, STDERR_FILENO);
    page_free(&page);
}
