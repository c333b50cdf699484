/* A kernel reaches an array or a struct that is on the device in several parts, or only in part. */
// RUN: %{compare}
// RUN: %accc -acc=check -ta=multicore:separate %s -o %t.checked && env ACC_CHECK=strict %t.checked | diff %t.expected -
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENACC
#include <openacc.h>
#else
#define acc_copyin(data, bytes) (data)
#define acc_copyout(data, bytes)
#endif

enum { N = 100 };
static double line[2 * N];

static void show(const char *name, const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (i + 1);
    printf("%s %g\n", name, sum);
}

static void number_line(void)
{
    for (int i = 0; i < 2 * N; i++)
        line[i] = i;
}

static void members_without_struct(void)
{
    struct {
        int fill;
        double *p;
    } v = {3, calloc(N, sizeof(double))};
#pragma acc parallel loop copy(v.fill, v.p[0:N])
    for (int i = 0; i < N; i++)
        v.p[i] = v.fill;
#pragma acc enter data copyin(v.p[0:N])
#pragma acc parallel loop present(v.p)
    for (int i = 0; i < N; i++)
        v.p[i] += i;
#pragma acc exit data copyout(v.p[0:N])
    show("members", v.p, N);
    free(v.p);
}

static struct fields {
    int n;
    double a[N], unused[N], b[N], total;
} fields = {.n = N};

static void rescale(struct fields *s, int i)
{
    s->a[i] *= s->n;
}

static void struct_in_part(struct fields *s)
{
#pragma acc data copy(fields.a[0:N])
#pragma acc data copyout(fields.b[0:N])
#pragma acc kernels
    {
        for (int i = 0; i < fields.n; i++)
            fields.b[i] = fields.a[i] += i;
        fields.total = 5;
    }
#pragma acc enter data copyin(s->b[0:N])
#pragma acc parallel loop
    for (int i = 0; i < s->n; i++)
        s->b[i] *= s->total;
#pragma acc exit data copyout(s->b[0:N])
#pragma acc enter data copyin(s->a[0:N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        rescale(s, i);
#pragma acc exit data copyout(s->a[0:N])
    show("struct", s->a, N);
    show("struct", s->b, N);
}

struct record {
    int n;
    double *extra;
    double rows[][2];
};

static void flexible_member(const int *place)
{
    struct record *r = calloc(1, sizeof *r + N * sizeof *r->rows);
    *r = (struct record){N, line};
#pragma acc parallel loop copy(r->rows[0:N])
    for (int i = 0; i < r->n; i++)
        r->rows[i][1] = i;
#pragma acc enter data copyin(line[0:N], r->n, r->rows[0:N])
#pragma acc parallel loop
    for (int i = 0; i < r->n; i++)
        r->rows[i][0] = r->extra[i];
#pragma acc exit data delete(line[0:N], r->n) copyout(r->rows[0:N])
    double(*rows)[2] = r->rows;
#pragma acc data copy(rows[0][0:2], rows[9][0:2])
#pragma acc serial copyin(place[0:2])
    rows[place[0]][0] = rows[place[1]][1];
    show("flexible", rows[0], 2);
    show("flexible", rows[N - 1], 2);
    free(r);
}

static void present_attaches(void)
{
    struct {
        double *p;
    } v = {line};
#pragma acc enter data copyin(v.p[0:N])
#pragma acc enter data copyin(v)
#pragma acc parallel loop present(v.p)
    for (int i = 0; i < N; i++)
        v.p[i] += 5;
#pragma acc exit data copyout(v.p[0:N]) delete(v)
    show("present", line, N);
}

static void two_sections(double *u, int n)
{
#pragma acc parallel loop copyout(u[0:4]) copyin(u[n - 8:4])
    for (int i = 0; i < 4; i++)
        u[i] = u[n - 8 + i];
#pragma acc data copyin(u[4:4])
#pragma acc parallel loop copyout(u[n - 4:4]) async
    for (int i = 0; i < 4; i++)
        u[n - 4 + i] = u[4 + i];
#pragma acc wait
    show("sections", u, n);
}

static void blocks(const int *place)
{
#pragma acc enter data copyin(line[N:N])
#pragma acc enter data copyin(line[0:N])
#pragma acc parallel loop present(line[N:N])
    for (int i = N; i < 2 * N; i++)
        line[i] += 1;
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++)
        line[place[i]] = -1;
#pragma acc exit data copyout(line[N:N])
    // What is absent comes in for the construct.
#pragma acc parallel loop
    for (int i = N - 2; i < N + 2; i++)
        line[i] *= 2;
#pragma acc exit data copyout(line[0:N])
    show("blocks", line, 2 * N);
}

/* The program knows these device addresses, so they must stay good. */
static void known_addresses(double *a)
{
    double *low = acc_copyin(a, N * sizeof *a), *high = acc_copyin(a + N, N * sizeof *a);
    for (int round = 0; round < 2; round++) {
#pragma acc serial loop deviceptr(high)
        for (int i = 0; i < N; i++) {
            a[N + i] += a[i];
            a[i] = high[i];
        }
#pragma acc parallel loop deviceptr(low)
        for (int i = 0; i < N; i++)
            low[i] += 1;
    }
    int n = N / 2;
#pragma acc kernels deviceptr(low)
    for (int i = 0; i < n; i++)
        low[i + 1] = a[i] + 1;
    acc_copyout(a, N * sizeof *a);
    acc_copyout(a + N, N * sizeof *a);
    show("addresses", a, 2 * N);
}

static void under_two_names(double *a, const int *place)
{
#pragma acc data copy(line[0:N], a[N:N])
#pragma acc serial copyin(place[0:1])
    a[place[0]] = a[N + 1];
    show("names", a, N);
}

static void attached_block(void)
{
    struct {
        double *upper;
    } view = {line + N};
#pragma acc data copy(line[0:N])
#pragma acc data copy(view, view.upper[0:N])
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            line[N + i] = line[i];
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            view.upper[i] += 1;
    }
    show("attached", line, 2 * N);
}

static void member_sections(void)
{
    struct {
        double *p;
    } v = {line};
#pragma acc data copyin(v) copy(v.p[0:4])
    {
#pragma acc parallel loop copyin(v.p[N:4])
        for (int i = 0; i < 4; i++)
            v.p[i] = v.p[N + i];
#pragma acc parallel loop
        for (int i = 0; i < 4; i++)
            v.p[i] += 1;
    }
    show("member sections", line, 2 * N);
}

static void copy_one_based(double *b, const double *a, const int *place, int n)
{
#pragma acc parallel loop default(present)
    for (int i = 1; i <= n; i++)
        b[i] = a[i];
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++)
        b[place[i]] += a[place[i]];
}

static void one_based(void)
{
    double *a = line, *b = line + 8;
#pragma acc data copyin(a[1:8])
#pragma acc data copy(b[1:8])
    copy_one_based(b, a, (const int[]){1, 8}, 8);
    show("one-based", line, 2 * N);
}

static void from_the_end(const double *end, const int *place)
{
    double out[2];
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++)
        out[i] = end[-1 - place[i]];
    show("end", out, 2);
}

/* No offset here is provably negative. */
static void some_way_back(const double *end, const int *place, int n)
{
    double out[2];
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++)
        out[i] = end[-n + place[i]];
    show("back", out, 2);
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++) {
        const double *last = &end[-n];
        out[i] = last[place[i]];
    }
    show("back", out, 2);
#pragma acc parallel loop copyin(place[0:2])
    for (int i = 0; i < 2; i++) {
        const double *row = end;
        out[i] = 0;
        for (int j = 0; j < 2; j++) {
            row -= n / 2;
            out[i] += row[place[j] / 2];
        }
    }
    show("back", out, 2);
}

static long distance(const double *from, const double *to)
{
    return to - from;
}

static void distances(const double *base, const double *row, const double *same)
{
    double out[4];
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
        out[i] = base[i] + row[i] + (double)(row - base) + same[N + i] + (same == base);
    show("distance", out, 4);
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
        out[i] = base[i] + row[i] + (double)distance(base, row);
    show("distance", out, 4);
}

static void derived(double *a)
{
#pragma acc kernels copy(a[N:N])
    for (int k = 1; k < 3; k++) {
        double *shifted = a + k;
        for (int i = N; i < 2 * N - 2; i++)
            shifted[i] += k;
    }
    show("derived", a, 2 * N);
}

/* The second row leads into the first one's section, and has a section of its own further on. */
static void row_in_other_section(void)
{
    double *rows[] = {line, line + 4};
#pragma acc data copy(rows[0][1:4], rows[1][2:2])
#pragma acc serial
    rows[1][0] += rows[1][2];
    show("row in another section", line, N);
}

static double *views[3];

static void through_view(int n)
{
#pragma acc kernels
    for (int i = 0; i < n; i++)
        views[1][9 + i] += 1;
}

/* One section is mapped through three pointers, none of which leads into it. */
static void under_three_names(void)
{
    for (int i = 0; i < 3; i++)
        views[i] = line + i;
#pragma acc data copy(views[0][10:5])
#pragma acc data copy(views[1][9:5])
#pragma acc data copy(views[2][8:5])
    through_view(5);
    show("three names", line, N);
}

int main(void)
{
    number_line();
    members_without_struct();
    struct_in_part(&fields);
    flexible_member((const int[]){0, 9});
    present_attaches();
    two_sections(line, 2 * N);
    blocks((const int[]){3, N + 3});
    known_addresses(line);
    under_two_names(line, (const int[]){5});
    attached_block();
    member_sections();
    number_line();
    one_based();
    distances(line, line + N / 2, line);
#pragma acc data copyin(line[0:N])
    from_the_end(line + N, (const int[]){0, 7});
#pragma acc data copyin(line[0:N])
    some_way_back(line + N, (const int[]){0, 7}, 8);
    derived(line);
    row_in_other_section();
    under_three_names();
    return 0;
}
