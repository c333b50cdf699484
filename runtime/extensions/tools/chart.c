/* Draws the grid, the ceilings, and a point for each kernel with a line up to its limit. Positions are computed in
 * decades, that is, as logarithms to base 10. */
#include "runtime/extensions/tools/chart.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT = 84, RIGHT = CHART_WIDTH - CHART_MARGIN, ABOVE = 10, PLOT_HEIGHT = 430, BELOW = 52 };
enum { CHARACTER_WIDTH = 8, TEXT_HEIGHT = 14, RADIUS = 5, MOST_NAMED_POINTS = 12, LONGEST_NAME = 20 };

struct point {
    const struct row *row;
    struct verdict verdict;
    int number;
    double x, y;
};

struct box {
    double left, top, right, bottom;
};

struct chart {
    struct page *page;
    const struct accc_prof_ceilings *ceilings;
    int top;
    double least_x, most_x, least_y, most_y;
    struct point *points;
    size_t point_count;
    struct box *taken; /* the areas that points and labels occupy */
    size_t taken_count, taken_capacity;
};

const char *chart_colour(const char *bound)
{
    static const char *const colours[][2] = {
        {"L1", "#b3720a"}, {"L2", "#1a7f5a"}, {"L3", "#8250df"}, {"memory", "#0a66c2"}, {"arithmetic", "#c2352b"}};
    for (size_t i = 0; bound && i < sizeof colours / sizeof *colours; i++)
        if (strcmp(bound, colours[i][0]) == 0)
            return colours[i][1];
    return CHART_FAINT;
}

/* ---- Scales ---- */

/* The logarithm to base 10. It is computed here because programs that link libacc need not link libm. */
static double decades(double value)
{
    enum { WIDEST = 30, BITS = 20 };
    double result = 0, bit = 1;
    for (; value >= 10 && result < WIDEST; value /= 10)
        result++;
    for (; value < 1 && result > -WIDEST; value *= 10)
        result--;
    for (int i = 0; i < BITS; i++) {
        value *= value;
        bit /= 2;
        if (value >= 10) {
            value /= 10;
            result += bit;
        }
    }
    return result;
}

static double giga_decades(double value)
{
    return decades(value) - 9;
}

static int round_down(double value)
{
    return (int)value - (value < (int)value);
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double most(double a, double b)
{
    return a > b ? a : b;
}

static double across(const struct chart *chart, double x)
{
    return LEFT + (x - chart->least_x) / (chart->most_x - chart->least_x) * (RIGHT - LEFT);
}

static double down(const struct chart *chart, double y)
{
    return chart->top + (chart->most_y - y) / (chart->most_y - chart->least_y) * PLOT_HEIGHT;
}

static double highest_peak(const struct accc_prof_ceilings *ceilings)
{
    return giga_decades(most(ceilings->single_peak, ceilings->double_peak));
}

/* The scales hold every point, and every corner of the roof with room for the labels beside it. */
static void choose_scales(struct chart *chart)
{
    const struct accc_prof_ceilings *ceilings = chart->ceilings;
    double peak = highest_peak(ceilings), memory = giga_decades(ceilings->levels[ceilings->level_count - 1].bandwidth);
    chart->least_x = peak - giga_decades(ceilings->levels[0].bandwidth) - 1.5;
    chart->most_x = peak - memory + 1.2;
    for (size_t i = 0; i < chart->point_count; i++) {
        chart->least_x = least(chart->least_x, chart->points[i].x - 0.8);
        chart->most_x = most(chart->most_x, chart->points[i].x + 0.5);
    }
    chart->least_y = chart->least_x + memory - 0.1;
    chart->most_y = peak + 0.3;
    for (size_t i = 0; i < chart->point_count; i++) {
        chart->least_y = least(chart->least_y, chart->points[i].y - 0.3);
        chart->most_y = most(chart->most_y, chart->points[i].y + 0.2);
    }
}

static void add_tick(struct page *page, double x, double y, const char *anchor, int power)
{
    page_add(page, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"" CHART_FAINT "\">", x, y, anchor);
    if (power < -3 || power > 5)
        page_add(page, "1e%d</text>\n", power);
    else if (power < 0)
        page_add(page, "0.%.*s1</text>\n", -power - 1, "00");
    else
        page_add(page, "1%.*s</text>\n", power, "00000");
}

static void add_grid(const struct chart *chart)
{
    struct page *page = chart->page;
    int bottom = chart->top + PLOT_HEIGHT;
    for (int x = round_down(chart->least_x) + 1; x < chart->most_x; x++) {
        page_add(page, "<path d=\"M%.1f %dV%d\" stroke=\"#e6eaee\"/>\n", across(chart, x), chart->top, bottom);
        add_tick(page, across(chart, x), bottom + 18, "middle", x);
    }
    for (int y = round_down(chart->least_y) + 1; y < chart->most_y; y++) {
        page_add(page, "<path d=\"M%d %.1fH%d\" stroke=\"#e6eaee\"/>\n", LEFT, down(chart, y), RIGHT);
        add_tick(page, LEFT - 7, down(chart, y) + 4, "end", y);
    }
    page_add(page, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"" CHART_RULE "\"/>\n",
             LEFT, chart->top, RIGHT - LEFT, PLOT_HEIGHT);
    page_add(
        page,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">arithmetic intensity, FLOP/byte (static estimate)</text>\n",
        (LEFT + RIGHT) / 2, bottom + 38);
    page_add(page, "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">GFLOP/s</text>\n",
             CHART_MARGIN, chart->top + PLOT_HEIGHT / 2);
}

/* ---- Room for labels ---- */

static void take(struct chart *chart, struct box box)
{
    chart->taken = tools_grow(chart->taken, chart->taken_count, &chart->taken_capacity, sizeof box);
    chart->taken[chart->taken_count++] = box;
}

/* How much of a box is already occupied, or lies outside the plot. */
static double conflict(const struct chart *chart, struct box box)
{
    double area = (most(0, LEFT - box.left) + most(0, box.right - RIGHT)) * TEXT_HEIGHT * 4;
    for (size_t i = 0; i < chart->taken_count; i++) {
        const struct box *other = &chart->taken[i];
        area += most(0, least(box.right, other->right) - most(box.left, other->left)) *
                most(0, least(box.bottom, other->bottom) - most(box.top, other->top));
    }
    return area;
}

static void take_line(struct chart *chart, double x, double y, double end_x, double end_y, double thickness)
{
    int steps = (int)(most(end_x - x, y - end_y) / 8) + 1;
    for (int i = 0; i <= steps; i++) {
        double at_x = x + (end_x - x) * i / steps, at_y = y + (end_y - y) * i / steps;
        take(chart, (struct box){at_x - thickness, at_y - thickness, at_x + thickness, at_y + thickness});
    }
}

/* ---- Ceilings ---- */

/* Draws each level's bandwidth line, with its label along it. If a line is too close to the previous one, its label is
 * moved aside so that the two do not overlap. */
static void add_levels(struct chart *chart)
{
    const struct accc_prof_ceilings *ceilings = chart->ceilings;
    double peak = highest_peak(ceilings), last_y = 0, start = 0;
    double slope = (down(chart, 0) - down(chart, 1)) / (across(chart, 1) - across(chart, 0)), secant = 1 + slope;
    for (int i = 0; i < 8; i++)
        secant = (secant + (1 + slope * slope) / secant) / 2;
    for (unsigned i = 0; i < ceilings->level_count; i++) {
        const struct accc_prof_level *level = &ceilings->levels[i];
        const char *colour = chart_colour(level->name);
        double rate = giga_decades(level->bandwidth), y = down(chart, chart->least_x + rate);
        double end_x = across(chart, peak - rate), end_y = down(chart, peak);
        page_add(chart->page, "<path d=\"M%d %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"2\"/>\n", LEFT, y, end_x,
                 end_y, colour);
        take_line(chart, LEFT, y, end_x, end_y, 2);

        double length = (double)(strlen(level->name) + strlen(" 00000 GB/s")) * CHARACTER_WIDTH / secant;
        bool is_crowded = i > 0 && (y - last_y) / secant < TEXT_HEIGHT + 2, is_last = i + 1 == ceilings->level_count;
        start = is_crowded && !is_last ? start + length : 8;
        double x = LEFT + start, text_y = y - start * slope + (is_crowded && is_last ? TEXT_HEIGHT + 1 : -5) * secant;
        page_add(chart->page, "<text transform=\"matrix(%.4f %.4f %.4f %.4f %.1f %.1f)\" fill=\"%s\">%s ", 1 / secant,
                 -slope / secant, slope / secant, 1 / secant, x, text_y, colour, level->name);
        page_add_figure(chart->page, level->bandwidth * 1e-9);
        page_add(chart->page, " GB/s</text>\n");
        take_line(chart, x, text_y - 5, x + length, text_y - 5 - length * slope, 7);
        last_y = y;
    }
}

static void add_peak(struct chart *chart, const char *name, double rate, bool is_below)
{
    double peak = giga_decades(rate), y = down(chart, peak), text_y = y + (is_below ? TEXT_HEIGHT + 1 : -6);
    double x = most(LEFT, across(chart, peak - giga_decades(chart->ceilings->levels[0].bandwidth)));
    const char *colour = chart_colour("arithmetic");
    page_add(chart->page, "<path d=\"M%.1f %.1fH%d\" stroke=\"%s\" stroke-width=\"2\"/>\n", x, y, RIGHT, colour);
    page_add(chart->page, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\" fill=\"%s\">%s ", RIGHT - 8, text_y, colour,
             name);
    page_add_figure(chart->page, rate * 1e-9);
    page_add(chart->page, " GFLOP/s</text>\n");
    take(chart, (struct box){x, y - 1, RIGHT, y + 1});
    take(chart, (struct box){RIGHT - 20 * CHARACTER_WIDTH, text_y - TEXT_HEIGHT, RIGHT, text_y + 2});
}

/* ---- Kernels ---- */

static void add_gain(struct chart *chart, const struct point *point)
{
    double x = across(chart, point->x), y = down(chart, point->y);
    take(chart, (struct box){x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS});
    if (!point->verdict.bound || point->verdict.share >= 1)
        return;
    double limit = down(chart, point->y - decades(point->verdict.share));
    page_add(chart->page, "<path d=\"M%.1f %.1fV%.1f\" stroke=\"%s\" stroke-width=\"1.5\" stroke-dasharray=\"3 3\"/>\n",
             x, y, limit, chart_colour(point->verdict.bound));
    take(chart, (struct box){x - 2, limit, x + 2, y});
}

/* The marker is hollow if the kernel's counts are incomplete. */
static void add_marker(const struct chart *chart, const struct point *point)
{
    const char *colour = chart_colour(point->verdict.bound);
    page_add(chart->page,
             "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\" stroke=\"%s\" stroke-width=\"1.5\"><title>",
             across(chart, point->x), down(chart, point->y), RADIUS, point->verdict.is_at_least ? "#fff" : colour,
             point->verdict.is_at_least ? colour : "#fff");
    page_add_place(chart->page, &point->row->place);
    page_add(chart->page, "</title></circle>\n");
}

/* Tries several places around the point, and returns the first that is free, or else the least occupied. */
static struct box place_label(const struct chart *chart, double x, double y, double width)
{
    static const struct {
        int side; /* 1 for right, 0 for centred, -1 for left */
        int below;
    } places[] = {{1, 0}, {1, 11}, {0, 16}, {-1, 0}, {-1, -11}, {1, -11}, {-1, 11}, {0, -16}, {1, 24}, {-1, -24}};
    struct box best = {0};
    double least_conflict = 0;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        double middle = x + places[i].side * (width / 2 + RADIUS + 3), level = y + places[i].below;
        struct box box = {middle - width / 2, level - TEXT_HEIGHT / 2.0, middle + width / 2, level + TEXT_HEIGHT / 2.0};
        double area = conflict(chart, box);
        if (i == 0 || area < least_conflict) {
            best = box;
            least_conflict = area;
        }
    }
    return best;
}

static void add_label(struct chart *chart, const struct point *point)
{
    const char *function = point->row->place.function;
    struct page text = {.language = PAGE_PLAIN};
    page_add(&text, "%d", point->number);
    if (chart->point_count <= MOST_NAMED_POINTS && function && strlen(function) <= LONGEST_NAME) {
        page_add(&text, " ");
        page_add_name(&text, function);
    }
    double x = across(chart, point->x);
    struct box box = place_label(chart, x, down(chart, point->y), (double)page_columns(text.bytes) * CHARACTER_WIDTH);
    take(chart, box);
    /* The viewer chooses the font, so the text's width is uncertain. Anchor it on the side that faces the point. */
    const char *anchor = box.left > x ? "start" : box.right < x ? "end" : "middle";
    page_add(chart->page, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-weight=\"bold\" fill=\"%s\">",
             box.left > x    ? box.left
             : box.right < x ? box.right
                             : x,
             box.bottom - 3, anchor, chart_colour(point->verdict.bound));
    page_add_name(chart->page, text.bytes);
    page_add(chart->page, "</text>\n");
    page_free(&text);
}

static void find_points(struct chart *chart, const struct account *account)
{
    int number = 0;
    chart->points = tools_allocate(account->row_count, sizeof *chart->points);
    for (size_t i = 0; i < account->row_count; i++) {
        const struct row *row = &account->rows[i];
        number += row->kind == accc_work_launch;
        if (row->kind == accc_work_launch && row->operations > 0 && row->moved_bytes > 0 && row->seconds > 0)
            chart->points[chart->point_count++] =
                (struct point){row, ledger_judge(account, row), number, decades(row->operations / row->moved_bytes),
                               giga_decades(row->operations / row->seconds)};
    }
}

int chart_add(struct page *page, const struct account *account, int top)
{
    const struct accc_prof_ceilings *ceilings = &account->ceilings;
    struct chart chart = {.page = page, .ceilings = ceilings, .top = top + ABOVE};
    find_points(&chart, account);
    choose_scales(&chart);
    add_grid(&chart);
    add_levels(&chart);
    double gap = down(&chart, giga_decades(ceilings->double_peak)) - down(&chart, giga_decades(ceilings->single_peak));
    add_peak(&chart, "float", ceilings->single_peak, false);
    add_peak(&chart, "double", ceilings->double_peak, gap < TEXT_HEIGHT + 6);
    for (size_t i = 0; i < chart.point_count; i++)
        add_gain(&chart, &chart.points[i]);
    for (size_t i = 0; i < chart.point_count; i++) {
        add_marker(&chart, &chart.points[i]);
        add_label(&chart, &chart.points[i]);
    }
    free(chart.points);
    free(chart.taken);
    return ABOVE + PLOT_HEIGHT + BELOW;
}
