/* Putting programs together from several modules, explaining failures, and the cache on disk. */
#include "opencl_support.h"

#include "runtime/libacc/drivers/cache.h"

#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

/* ---- A library with a routine and two globals, and a program that uses it ---- */

static long scale, shift;
static const struct accc_global globals[] = {
    {"shift", "g_shift", &shift, sizeof shift, .flags = 0},
    {"scale", "g_scale", &scale, sizeof scale, .flags = 0},
};

static struct accc_routine map_routine = {
    "map", "r_map",
    "long r_map(long x, acc_globals g) { return x * *(__global long *)g.g_scale + *(__global long *)g.g_shift; }",
    (const char *const[]){"g_shift", "g_scale", NULL}, .flags = 0};

static struct accc_module library = {
    .version = ACCC_ABI_VERSION,
    .targets = ACCC_TARGET_OPENCL,
    .file = "library.c",
    .declarations = DECLARATIONS "long r_map(long x, acc_globals g);\n",
    .routines = &map_routine,
    .routine_count = 1,
    .globals = globals,
    .global_count = COUNT(globals),
};

static struct accc_module user;

static struct accc_kernel caller = {
    KERNEL_OF(user, 10, caller, 2),
    .needs = (const char *const[]){"r_map", NULL},
    .source = "__kernel void caller(" POINTER(a) "long n, " TRAILER ") { *AT(long, a) = r_map(n, addresses); }",
};

static struct accc_kernel types = {
    KERNEL_OF(user, 20, types, 1),
    .source = "__kernel void types(" POINTER(a) TRAILER ") { *AT(long, a) = ACC_DEVICE_TYPES; }",
};

struct wide_arguments {
    struct accc_pointer a;
    long values[300];
};

static struct accc_kernel wide = {
    .site = &(const struct accc_site){&user, "user.c", "main", .line = 30},
    .parameters =
        (const struct accc_parameter[]){{"a", ACCC_PARAMETER_MAPPED, 0, .bytes = sizeof(struct accc_pointer)},
                                        {"v", ACCC_PARAMETER_VALUE, sizeof(struct accc_pointer), .bytes = 2400}},
    .parameter_count = 2,
    .symbol = "wide",
    .source = "typedef struct { long values[300]; } test_wide;\n"
              "__kernel void wide(" POINTER(a) "test_wide v, " TRAILER ") { *AT(long, a) = v.values[299]; }",
};

static struct accc_kernel *const user_kernels[] = {&caller, &types, &wide};
static struct accc_module user = {
    MODULE_OF(user, user_kernels),
    .routines = &(const struct accc_routine){"map", "r_map", NULL, NULL, .flags = 0},
    .routine_count = 1,
};

static long call_map(const struct bench *bench, long x)
{
    char *cells = allocate_zeroed(bench, 24);
    put(bench, cells + 8, (const long[]){10, 3}, 16);
    const struct device_global places[] = {{"g_shift", &shift, 8, cells + 16}, {"g_scale", &scale, 8, cells + 8}};
    struct arguments arguments = {.a = at(cells), .n = x};
    opencl_driver.launch(bench->stream, &(struct device_launch){
                                            &caller, &arguments, {.gangs = {1}}, .globals = places, .global_count = 2});
    return get_long(bench, cells);
}

static long device_types(const struct bench *bench)
{
    char *cell = allocate_zeroed(bench, 8);
    launch_one_gang(bench, &types, (struct arguments){.a = at(cell)});
    return get_long(bench, cell);
}

static long last_of_wide(const struct bench *bench)
{
    struct wide_arguments arguments = {at(allocate_zeroed(bench, 8)), {[299] = 77}};
    opencl_driver.launch(bench->stream, &(struct device_launch){&wide, &arguments, .shape = {.gangs = {1}}});
    return get_long(bench, arguments.a.base);
}

static void programs_follow_modules_as_they_come_and_go(void **state)
{
    const struct bench *bench = *state;
    long mask = device_types(bench);
    assert_true(mask >> acc_device_opencl & 1 && mask >> acc_device_not_host & 1);
    assert_false(mask >> acc_device_host & 1 || mask >> acc_device_multicore & 1);

    modules_add(&library);
    assert_int_equal(call_map(bench, 4), 43);

    opencl_driver.forget(bench->context, &library);
    modules_remove(&library);
    map_routine.source = "long r_map(long x, acc_globals g) { return x - *(__global long *)g.g_shift; }";
    modules_add(&library);
    assert_int_equal(call_map(bench, 4), 1);

    opencl_driver.forget(bench->context, &user);
    assert_int_equal(call_map(bench, 5), 2);
    opencl_driver.forget(bench->context, &library);
    modules_remove(&library);
}

static void arguments_may_exceed_one_kibibyte(void **state)
{
    assert_int_equal(last_of_wide(*state), 77);
}

/* ---- Failures ---- */

static void call_missing_routine(void)
{
    struct bench *bench = bench_start(first_device());
    call_map(bench, 1);
    bench_stop(bench);
}

static void exceed_argument_limit(void)
{
    struct opencl_device device = first_device();
    device.argument_bytes = 1024;
    struct bench *bench = bench_start(device);
    device_types(bench);
    last_of_wide(bench);
    bench_stop(bench);
}

static void build_bad_neighbour(void)
{
    wide.source = "\n\n__kernel void wide(void) { undeclared = 1; }";
    struct bench *bench = bench_start(first_device());
    device_types(bench);
    bench_stop(bench);
}

static void run_one_kernel(void)
{
    struct bench *bench = bench_start(first_device());
    printf("result %ld\n", last_of_wide(bench));
    bench_stop(bench);
}

static void failures_name_the_construct(void **state)
{
    (void)state;
    expect_scene("", "missing", 1, "user.c:10: error: this construct calls 'map'");
    expect_scene("", "oversized", 1, "user.c:30: error: the variables of this construct take 2496 bytes");
    expect_scene("", "bad", 1, "user.c:30: error: the OpenCL compiler");
    expect_scene("", "bad", 1, "user.c:30 (kernel):3:");
    expect_scene("OCL_ICD_VENDORS=/nonexistent OCL_ICD_FILENAMES=", "run", 2, "no OpenCL driver is installed");
}

/* ---- The cache ---- */

static int make_folder(void **state)
{
    *state = require(strdup(P_tmpdir "/accc-cache-XXXXXX"));
    return mkdtemp(*state) ? 0 : -1;
}

static glob_t list_files(const char *folder)
{
    char pattern[256];
    glob_t files = {0};
    (void)snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob(pattern, 0, NULL, &files);
    return files;
}

static int remove_folder(void **state)
{
    glob_t files = list_files(*state);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    int status = rmdir(*state);
    free(*state);
    return status;
}

static struct stat status_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

static void programs_are_cached_and_damage_is_repaired(void **state)
{
    char setting[256];
    (void)snprintf(setting, sizeof setting, "ACC_OPENCL_CACHE=%s", (const char *)*state);
    expect_scene(setting, "run", 0, "result 77");
    glob_t files = list_files(*state);
    assert_int_equal(files.gl_pathc, 2); /* the address probe has one too */
    struct stat first = status_of(files.gl_pathv[0]), second = status_of(files.gl_pathv[1]);

    assert_int_equal(truncate(files.gl_pathv[0], first.st_size - 1), 0);
    expect_scene(setting, "run", 0, "result 77");
    assert_int_not_equal(status_of(files.gl_pathv[0]).st_ino, first.st_ino);
    assert_int_equal(status_of(files.gl_pathv[1]).st_ino, second.st_ino);
    globfree(&files);

    expect_scene("ACC_OPENCL_CACHE=/dev/null/unwritable", "run", 0, "result 77");
}

static void an_entry_needs_its_key_and_its_checksum(void **state)
{
    size_t bytes = 0;
    cache_store(*state, "key", (const unsigned char *)"binary", 6);
    unsigned char *binary = cache_load(*state, "key", &bytes);
    assert_int_equal(bytes, 6);
    assert_memory_equal(binary, "binary", 6);
    free(binary);
    assert_null(cache_load(*state, "other", &bytes));

    glob_t files = list_files(*state);
    FILE *file = require(fopen(files.gl_pathv[0], "r+"));
    assert_int_equal(fseek(file, -1, SEEK_END), 0);
    assert_int_equal(fputc('!', file), '!');
    assert_int_equal(fclose(file), 0);
    assert_null(cache_load(*state, "key", &bytes));
    globfree(&files);
}

static bool is_cached(const char *folder)
{
    size_t bytes;
    unsigned char *binary = cache_load(folder, "key", &bytes);
    free(binary);
    return binary != NULL;
}

static void nothing_comes_from_where_others_can_write(void **state)
{
    cache_store(*state, "key", (const unsigned char *)"binary", 6);
    glob_t files = list_files(*state);
    const char *entry = files.gl_pathv[0];
    assert_int_equal(status_of(entry).st_mode & 0077, 0);
    for (mode_t others = S_IWOTH; others <= S_IWGRP; others <<= 3) {
        assert_int_equal(chmod(*state, 0700 | others), 0);
        assert_false(is_cached(*state));
        assert_int_equal(chmod(*state, 0755), 0);
        assert_true(is_cached(*state));
        assert_int_equal(chmod(entry, 0600 | others), 0);
        assert_false(is_cached(*state));
        assert_int_equal(chmod(entry, 0600), 0);
    }
    assert_int_equal(unlink(entry) | mkfifo(entry, 0600), 0);
    assert_false(is_cached(*state));

    assert_int_equal(unlink(entry) | chmod(*state, 01777), 0);
    cache_store(*state, "key", (const unsigned char *)"binary", 6);
    assert_int_not_equal(access(entry, F_OK), 0);
    globfree(&files);
}

/* Each writer's binaries have a length and contents of their own. Returns null if all that it read were whole. */
static void *write_and_read(void *folder)
{
    static atomic_int writers;
    static _Thread_local unsigned char own[40000];
    size_t length = 5000 * (size_t)(1 + atomic_fetch_add(&writers, 1) % 8), bytes = 0;
    memset(own, (int)(length / 5000), length);
    bool is_whole = true;
    for (int round = 0; round < 20 && is_whole; round++) {
        cache_store(folder, "key", own, length);
        unsigned char *binary = cache_load(folder, "key", &bytes);
        is_whole = binary && bytes == (size_t)5000 * binary[0] && memcmp(binary, binary + 1, bytes - 1) == 0;
        free(binary);
    }
    return is_whole ? NULL : folder;
}

static void writers_of_one_entry_do_not_mix(void **state)
{
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_and_read, *state), 0);
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    glob_t files = list_files(*state);
    assert_int_equal(files.gl_pathc, 1);
    globfree(&files);
}

static void the_cache_stays_bounded(void **state)
{
    for (int i = 0; i < 2100; i++) {
        char path[256];
        (void)snprintf(path, sizeof path, "%s/%d.%s", (const char *)*state, i, i ? "accprogram" : "txt");
        FILE *file = require(fopen(path, "w"));
        assert_int_equal(fclose(file), 0);
    }
    cache_store(*state, "key", (const unsigned char *)"binary", 6);
    glob_t files = list_files(*state);
    assert_int_equal(files.gl_pathc, 1501);
    assert_non_null(strstr(files.gl_pathv[0], "/0.txt"));
    globfree(&files);
}

static void expect_folder(const char *expected)
{
    char *folder = cache_folder(true);
    assert_string_equal(folder ? folder : "none", expected);
    free(folder);
}

static void the_environment_chooses_the_folder(void **state)
{
    (void)state;
    unsetenv("ACC_OPENCL_CACHE");
    setenv("HOME", "/home/user", 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    expect_folder("/home/user/.cache/accc/opencl");
    setenv("XDG_CACHE_HOME", "/cache", 1);
    expect_folder("/cache/accc/opencl");
    setenv("ACC_OPENCL_CACHE", "/elsewhere", 1);
    expect_folder("/elsewhere");
    setenv("ACC_OPENCL_CACHE", "off", 1);
    expect_folder("none");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        {"missing", call_missing_routine},
        {"oversized", exceed_argument_limit},
        {"bad", build_bad_neighbour},
        {"run", run_one_kernel},
    };
    modules_add(&user);
    play_named_scene(argc, argv, scenes, COUNT(scenes));

    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(programs_follow_modules_as_they_come_and_go, set_up, tear_down),
        cmocka_unit_test_setup_teardown(arguments_may_exceed_one_kibibyte, set_up, tear_down),
        cmocka_unit_test(failures_name_the_construct),
        cmocka_unit_test_setup_teardown(programs_are_cached_and_damage_is_repaired, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(an_entry_needs_its_key_and_its_checksum, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(nothing_comes_from_where_others_can_write, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(writers_of_one_entry_do_not_mix, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(the_cache_stays_bounded, make_folder, remove_folder),
        cmocka_unit_test(the_environment_chooses_the_folder), /* last, since it changes HOME */
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
