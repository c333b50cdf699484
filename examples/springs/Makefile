# `make` builds for a GPU and the CPU's cores. To rebuild with other options, use for example `make -B ACC=-acc=check`.
CC = accc
ACC = -acc
CFLAGS = -O2

OBJECTS = main.o chain.o force.o

springs: $(OBJECTS)
	$(CC) $(ACC) $(OBJECTS) -o $@

%.o: %.c chain.h
	$(CC) $(ACC) $(CFLAGS) -c $<

clean:
	rm -f springs $(OBJECTS)

.PHONY: clean
