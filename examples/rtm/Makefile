# make CC=accc ACCFLAGS=-acc               OpenACC
# make CC=gcc ACCFLAGS=-fopenmp            OpenMP
# make check CC=accc ACCFLAGS=-ta=opencl   migrate a small model, and check the image
#
# ZFP, SEGY, PNG and MPI are each used if a program links with them. ZFP=no leaves one out, ZFP=yes insists on it, and
# ZFP_CFLAGS and ZFP_LIBS say where it is.

ACCFLAGS ?=
# The last flag lets the processor flush subnormal numbers to zero. They fill the grid ahead of a wavefront.
CFLAGS ?= -O3 -march=native -mprefer-vector-width=512 -funsafe-math-optimizations
WARNINGS ?= -Wall -Wno-unknown-pragmas
SEQUENTIAL_CC ?= cc
SEQUENTIAL_CFLAGS ?= -O1 -funsafe-math-optimizations
BUILD ?= build
PROGRAM ?= rtm

package = $(shell pkg-config --silence-errors $1)
ZFP_LIBS ?= -lzfp
SEGY_LIBS ?= -lsegyio
PNG_CFLAGS ?= $(call package,--cflags libpng)
PNG_LIBS ?= $(call package,--libs libpng)
MPI_CFLAGS ?= $(call package,--cflags mpi-c)
MPI_LIBS ?= $(call package,--libs mpi-c)

# $(call probe,LIBRARY,header,function) is yes or no.
probe = $(shell mkdir -p $(BUILD) && echo 'void *volatile used = (void *)$3; int main(void) { return 0; }' \
    | $(CC) $(CPPFLAGS) $($1_CFLAGS) -include $2 -x c - -x none $(LDFLAGS) $($1_LIBS) -lm -o $(BUILD)/probe \
    2>/dev/null && echo yes || echo no)
ZFP ?= $(call probe,ZFP,zfp.h,zfp_compress)
SEGY ?= $(call probe,SEGY,segyio/segy.h,segy_open)
PNG ?= $(call probe,PNG,png.h,png_image_write_to_file)
MPI ?= $(call probe,MPI,mpi.h,MPI_Init)
USED := $(strip $(foreach library,ZFP SEGY PNG MPI,$(if $(filter yes,$($(library))),$(library))))

# $(call choose,LIBRARY,name) is the library's sources in with/, or their stand-in in without/.
choose = $(wildcard $(if $(filter $1,$(USED)),with,without)/$2*.c)
COMMON := bench.c boundary.c device.c gather.c grid.c image.c layers.c main.c memory.c message.c migration.c \
    modelling.c options.c output.c pfm.c progress.c scheme.c snapshots.c stations.c survey.c velocity.c wave.c
SOURCES := $(COMMON) $(call choose,ZFP,zfp) $(call choose,SEGY,segy) $(call choose,PNG,png) $(call choose,MPI,mpi)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
VERIFY_SOURCES := verify.c grid.c layers.c memory.c message.c pfm.c without/mpi.c

STANDARD := -std=c11 -D_XOPEN_SOURCE=700
INCLUDES := $(foreach library,$(USED),$($(library)_CFLAGS))
COMPILE := $(CC) $(STANDARD) $(WARNINGS) $(CPPFLAGS) $(INCLUDES) $(CFLAGS) $(ACCFLAGS)
LIBRARIES := $(foreach library,$(USED),$($(library)_LIBS)) $(LDLIBS) -lm

$(PROGRAM): $(OBJECTS)
	$(CC) $(CFLAGS) $(ACCFLAGS) $(LDFLAGS) $(OBJECTS) $(LIBRARIES) -o $@
	@echo "Built $@ with these libraries: $(or $(USED),none)"

$(BUILD)/%.o: %.c $(wildcard *.h with/*.h) $(BUILD)/settings
	$(COMPILE) -c $< -o $@

# This file changes when the compiler, a flag or a library does, and everything is then rebuilt.
SETTINGS := $(COMPILE) $(LDFLAGS) $(LIBRARIES) $(USED)
$(BUILD)/settings: FORCE
	@mkdir -p $(BUILD)/with $(BUILD)/without
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' > $@

# The reference, with every directive ignored and no optional library.
$(BUILD)/sequential: $(COMMON) $(wildcard without/*.c *.h) | $(BUILD)/settings
	$(SEQUENTIAL_CC) $(STANDARD) $(SEQUENTIAL_CFLAGS) $(filter %.c,$^) -lm -o $@

$(BUILD)/verify: $(VERIFY_SOURCES) $(wildcard *.h) | $(BUILD)/settings
	$(SEQUENTIAL_CC) $(STANDARD) $(VERIFY_SOURCES) -lm -o $@

SMALL := --nx 72 --nz 56 --border 14 --frequency 22 --dt 0.0015 --sources 3 --quiet

check: check-snapshots check-backward

check-snapshots check-backward: check-%: $(PROGRAM) $(BUILD)/sequential $(BUILD)/verify
	$(dir $(PROGRAM))$(notdir $(PROGRAM)) migrate $(SMALL) --wavefield $* -o $(BUILD)/$*.pfm
	$(BUILD)/verify depths $(BUILD)/$*.pfm
	$(BUILD)/sequential migrate $(SMALL) --wavefield $* -o $(BUILD)/$*-sequential.pfm
	$(BUILD)/verify same $(BUILD)/$*.pfm $(BUILD)/$*-sequential.pfm 1e-4

clean:
	rm -rf $(BUILD) $(PROGRAM)

.PHONY: check check-snapshots check-backward clean FORCE
