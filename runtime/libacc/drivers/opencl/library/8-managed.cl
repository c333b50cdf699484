/* Translates pointers for managed memory. A pointer into the `bytes` bytes at `from` becomes a pointer to the same
 * offset from `to`. Any other pointer is unchanged. */
static inline acc_any void *acc_rebase(acc_any void *pointer, ulong from, ulong to, ulong bytes)
{
    ulong offset = (ulong)pointer - from;
    return offset < bytes ? ACC_AT(acc_any char *, to + offset) : (acc_any char *)pointer;
}
