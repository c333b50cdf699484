/* Memory, strings, bit-fields and the integer functions of C. */

static inline acc_any void *acc_memcpy(acc_any void *to, acc_any void *from, ulong bytes)
{
    for (ulong i = 0; i < bytes; i++)
        ((acc_any char *)to)[i] = ((acc_any char *)from)[i];
    return to;
}

static inline acc_any void *acc_memmove(acc_any void *to, acc_any void *from, ulong bytes)
{
    if ((ulong)to <= (ulong)from)
        return acc_memcpy(to, from, bytes);
    while (bytes--)
        ((acc_any char *)to)[bytes] = ((acc_any char *)from)[bytes];
    return to;
}

static inline acc_any void *acc_memset(acc_any void *to, int value, ulong bytes)
{
    for (ulong i = 0; i < bytes; i++)
        ((acc_any char *)to)[i] = value;
    return to;
}

static inline int acc_memcmp(acc_any void *a, acc_any void *b, ulong bytes)
{
    int difference = 0;
    for (ulong i = 0; i < bytes && !difference; i++)
        difference = ((acc_any uchar *)a)[i] - ((acc_any uchar *)b)[i];
    return difference;
}

static inline ulong acc_strnlen(acc_any char *text, ulong limit)
{
    ulong length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

static inline ulong acc_strlen(acc_any char *text)
{
    return acc_strnlen(text, ULONG_MAX);
}

static inline int acc_strncmp(acc_any char *a, acc_any char *b, ulong limit)
{
    return acc_memcmp(a, b, min(limit, acc_strnlen(a, limit) + 1));
}

static inline int acc_strcmp(acc_any char *a, acc_any char *b)
{
    return acc_strncmp(a, b, ULONG_MAX);
}

static inline acc_any char *acc_strcpy(acc_any char *to, acc_any char *from)
{
    return acc_memcpy(to, from, acc_strlen(from) + 1);
}

/* Read and write a bit-field of `width` bits, at bit `offset` of its record. Only the bytes that hold it are
 * touched. */
static inline ulong acc_get_bits(acc_any void *record, uint offset, uint width, bool is_signed)
{
    acc_any uchar *bytes = (acc_any uchar *)record + offset / 8;
    uint skip = offset % 8;
    ulong bits = bytes[0] >> skip;
    for (uint i = 1; 8 * i < skip + width; i++)
        bits |= (ulong)bytes[i] << (8 * i - skip);
    bits <<= 64 - width;
    return is_signed ? (ulong)((long)bits >> (64 - width)) : bits >> (64 - width);
}

static inline ulong acc_set_bits(acc_any void *record, uint offset, uint width, bool is_signed, ulong value)
{
    acc_any uchar *bytes = (acc_any uchar *)record + offset / 8;
    uint skip = offset % 8;
    ulong mask = ULONG_MAX >> (64 - width);
    bytes[0] ^= (bytes[0] ^ value << skip) & mask << skip;
    for (uint i = 1; 8 * i < skip + width; i++)
        bytes[i] ^= (bytes[i] ^ value >> (8 * i - skip)) & mask >> (8 * i - skip);
    return acc_get_bits(record, offset, width, is_signed);
}

static inline int acc_ctz(ulong x)
{
    return popcount(~x & (x - 1));
}

static inline int acc_ffs(ulong x)
{
    return x ? acc_ctz(x) + 1 : 0;
}

static inline int acc_parity(ulong x)
{
    return popcount(x) & 1;
}

static inline ulong acc_bswap64(ulong x)
{
    return as_ulong(as_uchar8(x).s76543210);
}

static inline uint acc_bswap32(uint x)
{
    return as_uint(as_uchar4(x).s3210);
}

static inline ushort acc_bswap16(ushort x)
{
    return x << 8 | x >> 8;
}
