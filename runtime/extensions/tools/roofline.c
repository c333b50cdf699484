/* ACC_ROOFLINE: for each device, a chart of its kernels under its ceilings, and a list of what limits each. */
#include "runtime/extensions/tools/chart.h"
#include "runtime/extensions/tools/output.h"
#include "runtime/extensions/tools/tools.h"

#include <errno.h>
#include <string.h>

enum { LINE = 20, HEADING_HEIGHT = 58, LONGEST_SOURCE = 44 };

/* The x position of each column of the list: its left edge for text, and its right edge for numbers. */
enum {
    AT_NUMBER = 44,
    AT_SOURCE = 54,
    AT_TIME = 430,
    AT_INTENSITY = 510,
    AT_BYTES = 575,
    AT_OPERATIONS = 655,
    AT_BOUND = 680,
    AT_SHARE = 822,
    AT_GAIN = 936
};

static struct output output;

void roofline_start(const char *variable, const char *path)
{
    output_start(&output, variable, path);
}

void roofline_forget(void)
{
    output_forget(&output);
}

/* ---- The list ---- */

static void begin_cell(struct page *page, int x, int y, bool is_number)
{
    page_add(page, "<text x=\"%d\" y=\"%d\"%s>", x, y, is_number ? " text-anchor=\"end\"" : "");
}

static void add_figure(struct page *page, int x, int y, const char *prefix, double value, const char *suffix)
{
    begin_cell(page, x, y, true);
    if (value > 0) {
        page_add(page, "%s", prefix);
        page_add_figure(page, value);
    }
    page_add(page, "%s</text>\n", value > 0 ? suffix : "&#8211;");
}

static void add_headings(struct page *page, int y)
{
    static const struct {
        int x;
        bool is_number;
        const char *text;
    } headings[] = {{AT_SOURCE, false, "kernel"}, {AT_TIME, true, "time, ms"},      {AT_INTENSITY, true, "FLOP/byte"},
                    {AT_BYTES, true, "GB/s"},     {AT_OPERATIONS, true, "GFLOP/s"}, {AT_BOUND, false, "bound by"},
                    {AT_SHARE, true, "of limit"}, {AT_GAIN, true, "speed-up left"}};
    page_add(page, "<g fill=\"" CHART_FAINT "\">\n");
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        begin_cell(page, headings[i].x, y, headings[i].is_number);
        page_add(page, "%s</text>\n", headings[i].text);
    }
    page_add(page, "</g>\n<path d=\"M%d %dH%d\" stroke=\"" CHART_RULE "\"/>\n", CHART_MARGIN, y + 6,
             CHART_WIDTH - CHART_MARGIN);
}

/* A long path is cut at its start, since the end says most. The tooltip has all of it. */
static void add_source(struct page *page, const struct row *row, int y)
{
    struct page plain = {.language = PAGE_PLAIN};
    page_add_place(&plain, &row->place);
    page_add(&plain, " ");
    page_add_name(&plain, row->place.function ? row->place.function : "");
    const char *shown = plain.bytes;
    while (page_columns(shown) > LONGEST_SOURCE || ((unsigned char)*shown & 0xC0) == 0x80)
        shown++;
    page_add(page, "<g><title>");
    page_add_name(page, plain.bytes);
    page_add(page, "</title>");
    begin_cell(page, AT_SOURCE, y, false);
    page_add(page, "%s", shown > plain.bytes ? "&#8230;" : "");
    page_add_name(page, shown);
    page_add(page, "</text></g>\n");
    page_free(&plain);
}

static void add_verdict(struct page *page, const struct row *row, struct verdict verdict, int y)
{
    const char *excuse = row->lacks_counts                        ? "no counts"
                         : row->flags & accc_counts_unknown_trips ? "trip counts unknown"
                                                                  : "limits not measured";
    page_add(page, "<text x=\"%d\" y=\"%d\" fill=\"%s\">%s</text>\n", AT_BOUND, y, chart_colour(verdict.bound),
             verdict.bound ? verdict.bound : excuse);
    if (!verdict.bound)
        return;
    page_add(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s%.*f%%</text>\n", AT_SHARE, y,
             verdict.is_at_least ? "&gt;" : "", verdict.share < 0.0995, verdict.share * 100);
    page_add(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\">", AT_GAIN, y);
    if (verdict.share >= 1 || verdict.share <= 0)
        page_add(page, "none</text>\n");
    else
        page_add(page, "%s%.*f&#215;</text>\n", verdict.is_at_least ? "&lt;" : "", verdict.share > 0.1,
                 1 / verdict.share);
}

static void add_kernel(struct page *page, const struct account *account, const struct row *row, int number, int y)
{
    struct verdict verdict = ledger_judge(account, row);
    const char *more = row->flags & accc_counts_unknown_trips ? "&gt;" : "";
    double rate = row->seconds > 0 ? 1e-9 / row->seconds : 0;
    page_add(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\" fill=\"%s\">%d</text>\n",
             AT_NUMBER, y, chart_colour(verdict.bound), number);
    add_source(page, row, y);
    add_figure(page, AT_TIME, y, "", row->seconds * 1e3, "");
    add_figure(page, AT_INTENSITY, y, "", row->moved_bytes > 0 ? row->operations / row->moved_bytes : 0, "");
    add_figure(page, AT_BYTES, y, row->flags & accc_counts_indirect ? "&gt;" : more, row->moved_bytes * rate, "");
    add_figure(page, AT_OPERATIONS, y, more, row->operations * rate, "");
    add_verdict(page, row, verdict, y);
}

/* ---- The document ---- */

static bool has_kernels(const struct account *account)
{
    for (size_t i = 0; i < account->row_count; i++)
        if (account->rows[i].kind == accc_work_launch)
            return true;
    return false;
}

static void add_heading(struct page *page, int y)
{
    page_add(page, "<text x=\"%d\" y=\"%d\" font-size=\"17\" font-weight=\"bold\">", CHART_MARGIN, y + 30);
    page_add_name(page, program_invocation_short_name);
}

/* Returns the y position at which the next account may start. */
static int add_account(struct page *page, const struct account *account, int y)
{
    add_heading(page, y);
    page_add(page, " on ");
    ledger_add_title(page, account);
    page_add(page,
             "</text>\n<text x=\"%d\" y=\"%d\" fill=\"" CHART_FAINT
             "\">Times and ceilings are measured. Operations and bytes are the "
             "compiler&#8217;s static estimates, with each element counted once.</text>\n",
             CHART_MARGIN, y + 50);
    y += HEADING_HEIGHT;
    if (account->has_ceilings)
        y += chart_add(page, account, y);
    add_headings(page, y += LINE);
    y += 4;
    int number = 0;
    for (size_t i = 0; i < account->row_count; i++)
        if (account->rows[i].kind == accc_work_launch)
            add_kernel(page, account, &account->rows[i], ++number, y += LINE);
    return y + LINE;
}

void roofline_finish(const struct ledger *ledger)
{
    if (!output.path || (ledger->is_childs && !ledger->account_count))
        return;
    struct page body = {.language = PAGE_XML}, page = {.language = PAGE_XML};
    int height = 0;
    for (size_t i = 0; i < ledger->account_count; i++)
        if (has_kernels(&ledger->accounts[i]))
            height = add_account(&body, &ledger->accounts[i], height);
    if (height == 0) {
        add_heading(&body, 0);
        page_add(&body, " ran no kernel</text>\n");
        height = HEADING_HEIGHT;
    }
    page_add(&page,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
             "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"" CHART_INK "\">\n"
             "<title>Roofline</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
             CHART_WIDTH, height, CHART_WIDTH, height, body.bytes);
    output_reopen(&output);
    output_write(&output, &page);
    page_free(&body);
    page_free(&page);
}
