/* Sizes teams of lanes at run time, for rows whose lengths only the device knows, as in a sparse matrix. A work-group
 * takes a batch of up to 32 rows for each of its warps, and divides its lanes into teams that suit the typical row. The
 * teams then work in turns, with neighbouring teams on neighbouring rows. A team skips a row that is much longer than
 * usual, since the rest of the warp would have to wait for it. The whole warp does each such row afterwards. */
#ifdef ACC_NVIDIA

/* Teams are sized so that a lane takes at least 2 to this power of steps in a typical row, to pay for combining the
 * team's results. */
#define ACC_TYPICAL_STEPS_LOG 2
#define ACC_MOST_STEPS 16u

typedef struct {
    uint team_shift;   /* log2 of the number of lanes in a team */
    uint next, number; /* the team's next row, counted in the batch and among the warp's rows */
    uint long_rows;    /* a bit for each of the warp's rows that the whole warp has still to do */
    uint row, lanes;   /* the row of this turn, and the lanes that work on it */
} acc_turns;

static inline uint acc_batch(ulong trips, ulong warps)
{
    return 1u << clamp((int)clz(warps) - (int)clz(trips), 0, 5);
}

#define ACC_SAMPLED_ROW(size) (acc_group_lane * (size) >> (31 - clz(acc_group_lanes)))

/* Chooses the teams' size from the typical row length. That is the geometric mean, which a few long rows hardly change.
 * Each warp proposes a size through the number of its lanes that vote at the barrier, and all warps then use the mean
 * of the proposals. */
static inline uint acc_fit_teams(ulong length, uint batch)
{
    uint logs = 63 - clz(length | 1);
    _Pragma("unroll") for (uint step = 16; step; step /= 2)
    {
        uint other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(logs), "r"(step));
        logs += other;
    }
    int least = (int)clz(batch) - 26; /* smaller teams would outnumber the rows */
    uint proposed = clamp((int)(logs / 32) - ACC_TYPICAL_STEPS_LOG, least, 5), votes;
    asm volatile("{ .reg .pred vote; setp.lt.u32 vote, %1, %2; barrier.red.popc.u32 %0, 0, vote; }"
                 : "=r"(votes)
                 : "r"((uint)get_local_id(0)), "r"(proposed)
                 : "memory");
    return votes >> (31 - clz((uint)get_local_size(1)));
}

/* Converts a row's number among this warp's rows to its number in the batch. */
static inline uint acc_row_of_warp(uint number, uint team_shift)
{
    uint teams = 32 >> team_shift, team = number & (teams - 1);
    return (number - team) * (uint)get_local_size(1) + (uint)get_local_id(1) * teams + team;
}

#define ACC_OWN_ROW(team_shift) acc_row_of_warp(get_local_id(0), team_shift)

/* Before Volta, some lanes of a warp cannot wait for the others to finish their turns. */
#define ACC_MAY_BE_LONG(team_shift, size) (ACC_NVIDIA >= 7 && (team_shift) < 5 && ACC_OWN_ROW(team_shift) < (size))

/* `length` is the length of row ACC_OWN_ROW. It matters only if ACC_MAY_BE_LONG is true. */
static inline acc_turns acc_plan_turns(ulong length, uint team_shift, uint size)
{
    uint lane = get_local_id(0);
    acc_turns turns = {team_shift, acc_row_of_warp(lane >> team_shift, team_shift), lane >> team_shift};
    uint is_long = ACC_MAY_BE_LONG(team_shift, size) && length > ACC_MOST_STEPS << team_shift;
    asm volatile("{ .reg .pred vote; setp.ne.u32 vote, %1, 0; vote.sync.ballot.b32 %0, vote, -1; }"
                 : "=r"(turns.long_rows)
                 : "r"(is_long));
    return turns;
}

static inline bool acc_next_turn(__private acc_turns *turns, uint size)
{
    uint teams = 32 >> turns->team_shift;
    while (turns->next < size) {
        bool is_long = turns->long_rows >> turns->number & 1;
        turns->row = turns->next;
        turns->lanes = 1u << turns->team_shift;
        turns->next += teams * (uint)get_local_size(1);
        turns->number += teams;
        if (!is_long)
            return true;
    }
    if (!turns->long_rows)
        return false;
    asm volatile("bar.warp.sync -1;");
    uint number = 31 - clz(turns->long_rows);
    turns->long_rows ^= 1u << number;
    turns->row = acc_row_of_warp(number, turns->team_shift);
    turns->lanes = 32;
    return true;
}

#define ACC_FOR_TURNS(length, team_shift, size) \
    for (acc_turns acc_turn = acc_plan_turns(length, team_shift, size); acc_next_turn(&acc_turn, size);)

/* The `min` tells the compiler that no team needs a barrier of the work-group. */
#define ACC_START_TURN(are_alike, size)      \
    ACC_JOIN_TEAM(min(acc_turn.lanes, 32u)); \
    ACC_START_ITERATION((are_alike) && !acc_turn.long_rows, acc_turn.row, size)

#define ACC_ROW_OF_TURN acc_turn.row

#else

/* Without warps, a work-group is one team and takes one row. */
#define acc_batch(trips, warps) 1u
#define ACC_SAMPLED_ROW(size) 0
#define acc_fit_teams(length, batch) 0u
#define ACC_OWN_ROW(team_shift) 0
#define ACC_MAY_BE_LONG(team_shift, size) 0
#define ACC_FOR_TURNS(length, team_shift, size) for (uint acc_turn = 0; acc_turn < (size); acc_turn++)
#define ACC_START_TURN(are_alike, size) (void)0
#define ACC_ROW_OF_TURN 0

#endif
