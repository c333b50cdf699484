/* A pointer that a kernel has set, as the host knows it. */
#ifndef ACCC_LIBRARY_POINTERS_H
#define ACCC_LIBRARY_POINTERS_H

extern void *__acc_host_address(void *device) __asm__("acc_hostptr");

/* It may be one past the end of its array, or may point to data that only the device has. */
static __inline__ __attribute__((unused)) void *__acc_host_pointer(void *device)
{
    char *host = device ? (char *)__acc_host_address(device) : 0;
    if (host || !device)
        return host;
    host = (char *)__acc_host_address((char *)device - 1);
    return host ? host + 1 : device;
}

#endif
