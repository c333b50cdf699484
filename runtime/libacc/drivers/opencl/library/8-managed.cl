/* Managed memory: a pointer into the `bytes` at `from` moves to the same place in those at `to`. */
static inline acc_any void *acc_rebase(acc_any void *pointer, ulong from, ulong to, ulong bytes)
{
    ulong offset = (ulong)pointer - from;
    return offset < bytes ? ACC_AT(acc_any char *, to + offset) : (acc_any char *)pointer;
}
