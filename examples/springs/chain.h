/* A chain of beads that are joined by springs. Its two end beads are fixed. */
#ifndef CHAIN_H
#define CHAIN_H

struct spring {
    double stiffness, damping;
};

struct chain {
    int count;
    double *position, *velocity, *mass; /* of each bead. A position is the distance from the bead's place at rest */
    const struct spring *spring;        /* all the springs are alike */
};

/* chain.c. The beads start at rest, apart from the middle one. Null if there is not enough memory. */
struct chain *chain_create(int count, const struct spring *spring);
void chain_destroy(struct chain *chain);
void chain_to_device(const struct chain *chain);
void chain_from_device(struct chain *chain);

/* force.c. Both the file that defines a routine and the files that call it must see the directive. */
#pragma acc routine seq
double force_on(const struct chain *chain, int bead);

#endif
