/* A work-item's share of a grid that may be smaller than its loops. Each macro heads a statement, as `for` does:
 *
 *     ACC_GRID_REDUCES(type, accumulator, width, combined)    for each scalar that the grid reduces
 *     ACC_GRID_LOOP(counter, at, dimension, trips)            for dimensions 2 and 1
 *     ACC_GRID_ROW(counter, at, trips, width, take, put)      for dimension 0
 *
 * `counter` is uint or ulong. `take` and `put` apply ACC_TAKE and ACC_PUT to each accumulator. */
#if ACC_GRID_BLOCKS

/* A work-group is one work-item, and runs a block of neighbouring iterations in order. It goes along a row in strips
 * of `width`, a power of two, with an accumulator for each place in the strip. A strip's iterations are then
 * independent, so the driver's compiler can vectorise them without reassociating anything. */
#define ACC_BLOCK_EDGE(dimension, trips, next) \
    acc_block_start(trips, get_group_id(dimension) + next, get_num_groups(dimension))

#define ACC_GRID_LOOP(counter, at, dimension, trips)                       \
    for (counter at = ACC_BLOCK_EDGE(dimension, (counter)(trips), 0),      \
                 acc_end = ACC_BLOCK_EDGE(dimension, (counter)(trips), 1); \
         at < acc_end; at++)

/* The mask in the inner loop tells the compiler that `at / width` is constant within a strip. */
#define ACC_GRID_ROW(counter, at, trips, width, take, put)                                                  \
    for (counter at, acc_next = ACC_BLOCK_EDGE(0, (counter)(trips), 0),                                     \
                     acc_end = ACC_BLOCK_EDGE(0, (counter)(trips), 1), acc_strip, acc_stop;                 \
         acc_next < acc_end && (acc_strip = acc_next & -(counter)width,                                     \
                               acc_stop = acc_end - acc_strip < width ? acc_end - acc_strip : width, true); \
         acc_next = acc_strip + acc_stop)                                                                   \
        for (counter acc_place = acc_next & (width - 1);                                                    \
             acc_place < acc_stop && (at = acc_strip + (acc_place & (width - 1)), take, true); put, acc_place++)

#define ACC_TAKE(accumulator) accumulator = acc_each_##accumulator[acc_place]
#define ACC_PUT(accumulator) acc_each_##accumulator[acc_place] = accumulator

/* The accumulator starts as its operator's identity. `combined` is an expression in acc_a and acc_b. */
#define ACC_GRID_REDUCES(type, accumulator, width, combined)                                              \
    for (type acc_each_##accumulator[width], acc_open = ({                                                \
                                                 for (uint acc_place = 0; acc_place < width; acc_place++) \
                                                     ACC_PUT(accumulator);                                \
                                                 1;                                                       \
                                             });                                                          \
         acc_open; acc_open = 0, accumulator = ({                                                         \
                                     type acc_a = acc_each_##accumulator[0];                              \
                                     for (uint acc_place = 1; acc_place < width; acc_place++) {           \
                                         type acc_b = acc_each_##accumulator[acc_place];                  \
                                         acc_a = combined;                                                \
                                     }                                                                    \
                                     acc_a;                                                               \
                                 }))

#else

/* Neighbouring work-items take neighbouring iterations. A 32-bit counter saturates, so that it cannot wrap. */
#define ACC_NEXT_uint(at, dimension) at = add_sat(at, ACC_STEP((uint)get_global_size(dimension)))
#define ACC_NEXT_ulong(at, dimension) at += ACC_STEP(get_global_size(dimension))
#define ACC_GRID_LOOP(counter, at, dimension, trips) \
    for (counter at = get_global_id(dimension); at < (counter)(trips); ACC_NEXT_##counter(at, dimension))
#define ACC_GRID_ROW(counter, at, trips, width, take, put) ACC_GRID_LOOP(counter, at, 0, trips)
#define ACC_GRID_REDUCES(type, accumulator, width, combined)

#endif
