/* Parses the checker's environment variables. Each is a comma-separated list of words and `name=number` items. */
#include "runtime/extensions/check/settings.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct check_settings settings;

const char *mistake_name(enum mistake mistake)
{
    static const char *const names[] = {"difference", "dependence", "stale",    "unwritten",
                                        "absent",     "mapped",     "unchecked"};
    return names[mistake];
}

/* NaN unless all of the text is a number. */
static double number_in(const char *text)
{
    char *end;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    double value = strtod_l(text, &end, plain);
    freelocale(plain);
    return *text && !*end ? value : NAN;
}

static double tenth_to_the(double digits)
{
    double value = 1;
    for (int i = 0; i < (int)digits; i++)
        value /= 10;
    return value;
}

static bool read_tolerance(const char *variable, const char *word, bool is_in_digits)
{
    enum { NAME_LENGTH = sizeof "abs=" - 1, MOST_DIGITS = 400 };
    bool is_absolute = !strncmp(word, "abs=", NAME_LENGTH);
    if (!is_absolute && strncmp(word, "rel=", NAME_LENGTH) != 0)
        return false;
    double value = number_in(word + NAME_LENGTH);
    if (!(value >= 0) || (is_in_digits && (value > MOST_DIGITS || value != (int)value)))
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%s has '%s', but a tolerance there is %s", variable, word,
                    is_in_digits ? "a whole number of digits, such as 6" : "a number from 0 up, such as 1e-6");
    *(is_absolute ? &settings.absolute : &settings.relative) = is_in_digits ? tenth_to_the(value) : value;
    settings.has_tolerance = true;
    return true;
}

static void read_own_word(const char *variable, const char *word)
{
    for (enum mistake mistake = 0; mistake < MISTAKE_KINDS; mistake++) {
        if (!strncmp(word, "no", 2) && !strcmp(word + 2, mistake_name(mistake))) {
            settings.is_ignored[mistake] = true;
            return;
        }
    }
    if (!strcmp(word, "strict"))
        settings.is_strict = true;
    else if (!read_tolerance(variable, word, false))
        error_fatal(NULL, ERROR_INVALID_ARGUMENT,
                    "%s has '%s', but takes abs=NUMBER, rel=NUMBER, stop, strict, nodifference, nodependence, nostale, "
                    "nounwritten, noabsent, nomapped and nounchecked",
                    variable, word);
}

static void read_vendor_word(const char *variable, const char *word)
{
    if (!read_tolerance(variable, word, true))
        error_warn("%s has '%s', which is ignored: only abs=DIGITS, rel=DIGITS and stop are read", variable, word);
}

static void read_variable(const char *variable, void (*read_word)(const char *variable, const char *word))
{
    char *list = environment_word(variable), *rest = list;
    for (const char *word; rest && (word = strsep(&rest, ", "));) {
        if (!strcmp(word, "stop"))
            settings.stops = true;
        else if (*word)
            read_word(variable, word);
    }
    free(list);
}

static void read_settings(void)
{
    read_variable("PGI_COMPARE", read_vendor_word);
    read_variable("PCAST_COMPARE", read_vendor_word);
    read_variable("ACC_CHECK", read_own_word);
}

const struct check_settings *check_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}
