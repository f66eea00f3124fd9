/* From a report's figures to charts. The causes of time and the parts of energy are
   whichever the report lists. */

#include "config.h"

#include "page/sections.h"

#include "page/markup.h"
#include "page/values.h"

#include <math.h>
#include <string.h>

#define OPERATION_BYTES 4.0

/* A whole, and the object that divides it. */
struct breakdown {
    const char *name, *whole_key, *parts_key;
    const char *(*describe)(struct arena *arena, double amount);
    const char *units[4]; /* which rise by thousands */
};

static const char *part_colour(json_t *parts, const char *key)
{
    size_t number = 0;
    for (void *at = json_object_iter(parts); at && strcmp(json_object_iter_key(at), key) != 0;
         at = json_object_iter_next(parts, at))
        number++;
    return skip_prefix(key, "host") ? CHART_GREY : chart_colour(number);
}

const char *cause_colour(const json_t *report, const char *key)
{
    return part_colour(json_object_get(report, "causes_ns"), key);
}

/* Lists the parts that anyone spent something on, as KEYS and as the chart's series. */
static void find_parts(struct arena *arena, const struct breakdown *breakdown,
                       const spender_list *spenders, string_list *keys, struct bar_chart *chart)
{
    json_t *parts = json_object_get(spenders->items[0].figures, breakdown->parts_key);
    for (void *at = json_object_iter(parts); at; at = json_object_iter_next(parts, at)) {
        const char *key = json_object_iter_key(at);
        double sum = 0;
        VECTOR_EACH(spender, spenders)
            sum += number_in(spender->figures, breakdown->parts_key, key);
        if (sum > 0) {
            VECTOR_PUSH(arena, keys, key);
            VECTOR_PUSH(arena, &chart->series,
                        (struct series){key_words(arena, key), part_colour(parts, key)});
        }
    }
}

static void draw_breakdown(struct text *page, const char *title, const struct breakdown *breakdown,
                           const spender_list *spenders)
{
    struct arena *arena = page->arena;
    double most = 0, unit = 1;
    size_t power = 0;
    VECTOR_EACH(spender, spenders)
        most = fmax(most, number_at(spender->figures, breakdown->whole_key));
    if (most <= 0)
        return;
    for (; most / unit >= 1000 && power + 1 < COUNT_OF(breakdown->units); power++)
        unit *= 1000;

    struct bar_chart chart = {
        {title}, arena_printf(arena, "%s (%s)", breakdown->name, breakdown->units[power])};
    string_list keys = {0};
    find_parts(arena, breakdown, spenders, &keys, &chart);
    VECTOR_EACH(spender, spenders) {
        double *values = ARENA_NEW(arena, double, keys.count);
        for (size_t i = 0; i < keys.count; i++)
            values[i] = number_in(spender->figures, breakdown->parts_key, keys.items[i]) / unit;
        const double whole = number_at(spender->figures, breakdown->whole_key);
        VECTOR_PUSH(arena, &chart.groups,
                    (struct bar_group){spender->label, values,
                                       .remark = breakdown->describe(arena, whole),
                                       .stands_apart = spender->stands_apart});
    }
    if (keys.count)
        chart_stacks(page, &chart);
}

void draw_time(struct text *page, const char *title, const spender_list *spenders)
{
    static const struct breakdown time = {
        "modelled time", "time_ns", "causes_ns", time_text, {"ns", "µs", "ms", "s"}};
    draw_breakdown(page, title, &time, spenders);
}

void draw_lane_time(struct text *page, const spender_list *lanes)
{
    static const struct breakdown time = {
        "modelled time", "time_ns", "lane_ns", time_text, {"ns", "µs", "ms", "s"}};
    draw_breakdown(page, "Each lane's time, by what it did or waited for", &time, lanes);
}

void draw_energy(struct text *page, const spender_list *runs)
{
    static const struct breakdown energy = {
        "estimated energy", "energy_nj", "energy", energy_text, {"nJ", "µJ", "mJ", "J"}};
    draw_breakdown(page, "Energy, by the part that used it", &energy, runs);
}

/* Fills CHART with each vault's KEY. If a CAPACITY is known, the labels are shares of it. */
static bool read_vaults(struct arena *arena, const json_t *vaults, const char *key, double capacity,
                        struct heat_chart *chart)
{
    const size_t count = json_array_size(vaults);
    double *values = ARENA_NEW(arena, double, count), most = 0;
    const char **labels = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = number_at(json_array_get(vaults, i), key);
        labels[i] =
            capacity > 0 ? percent_text(arena, values[i], capacity) : brief_text(arena, values[i]);
        if (values[i] > most) {
            most = values[i];
            chart->full_label = arena_printf(arena, "%s, in the busiest", labels[i]);
        }
    }
    chart->count = count;
    chart->values = values;
    chart->labels = labels;
    chart->full = most;
    return most > 0;
}

void section_vaults(struct text *page, const json_t *report)
{
    struct arena *arena = page->arena;
    const json_t *vaults = json_object_get(report, "vaults");
    if (number_at(report, "vault_balance") <= 0 && number_in(report, "pim", "instructions") <= 0)
        return;
    const double peak = number_at(report, "peak_gb_per_s") / (double)json_array_size(vaults);
    const double capacity = peak * number_at(report, "time_ns");
    struct heat_chart traffic = {
        {capacity > 0
             ? arena_printf(arena, "Each vault's traffic, as a share of its %.4g GB/s", peak)
             : "Bytes that each vault was asked for"},
        "vault",
        .colour = chart_colour(0)};
    struct heat_chart work = {
        {"Instructions that each vault's VPU took part in"}, "VPU", .colour = chart_colour(2)};
    const bool has_traffic =
        read_vaults(arena, vaults, capacity > 0 ? "bus_bytes" : "bytes", capacity, &traffic);
    const bool has_work = read_vaults(arena, vaults, "operations", 0, &work);
    if (has_traffic || has_work)
        text_puts(page, "<h2>Vaults</h2>\n");
    if (has_traffic)
        chart_heat(page, &traffic);
    if (has_work)
        chart_heat(page, &work);
}

static void add_roofs(struct arena *arena, const json_t *report, struct roofline_chart *chart)
{
    const json_t *machine = json_object_get(report, "parameters");
    const double vaults = number_at(machine, "vaults"), peak = number_at(report, "peak_gb_per_s");
    /* A VPU starts one instruction a cycle, if the host can send them that fast. */
    const double pace =
        1000 / fmax(1e6 / number_at(machine, "vpu.clock_mhz"), number_at(machine, "vpu.issue_ps"));
    const double rate = number_at(machine, "vpu.bytes") / OPERATION_BYTES * pace;
    if (vaults > 1)
        VECTOR_PUSH(arena, &chart->roofs,
                    (struct roof){arena_printf(arena, "%.0f vaults", vaults),
                                  arena_printf(arena, "%.0f VPUs", vaults), peak, rate * vaults});
    VECTOR_PUSH(arena, &chart->roofs, (struct roof){"one vault", "one VPU", peak / vaults, rate});
}

static void add_point(struct arena *arena, const json_t *report, double operations,
                      struct series series, struct roofline_chart *chart)
{
    const double bandwidth = number_at(report, "bandwidth_gb_per_s");
    if (bandwidth > 0)
        VECTOR_PUSH(
            arena, &chart->points,
            (struct roofline_point){series, bandwidth, operations / number_at(report, "time_ns")});
}

void section_roofline(struct text *page, const json_t *report, const json_t *baseline)
{
    struct arena *arena = page->arena;
    const double operations = number_at(report, "computed_bytes") / OPERATION_BYTES;
    if (!json_object_get(report, "computed_bytes") ||
        number_in(report, "pim", "instructions") <= 0 ||
        (operations <= 0 && json_object_get(report, "launched")))
        return;
    text_puts(page, "<h2>Roofline</h2>\n");
    struct roofline_chart chart = {{"Arithmetic in memory, under the machine's roofs"}};
    add_point(arena, report, operations,
              (struct series){baseline ? "with PIM" : "this run", chart_colour(0)}, &chart);
    if (operations <= 0 || !chart.points.count) {
        markup(page, "<p>The run has no place on one: %s.</p>\n",
               operations <= 0 ? "the vaults computed nothing" : "the vaults moved no bytes");
        return;
    }
    add_point(arena, baseline, operations, (struct series){"baseline", CHART_GREY}, &chart);
    add_roofs(arena, report, &chart);
    chart_roofline(page, &chart);
    markup(page,
           "<p class='faint'>An operation is 32 bits that a PIM instruction computes: a lane of "
           "doubles counts twice, and a fused multiply-add once. The host's own arithmetic is not "
           "counted%s.</p>\n",
           chart.points.count > 1 ? ", so the baseline is credited with the PIM version's" : "");
}
