#!/bin/sh
# Gives rtm one mistake at a time, in the folder that rtm-files.test has prepared. Each must end it with status 1.
refused() {
    ./rtm "$@"
    [ $? = 1 ] || exit
}
migrate() {
    refused migrate -o a.pfm "$@"
}

# CHECK: error: a time step of 0.002 s is unstable: order 8 at 3200 m/s on cells of 10 x 10 m needs at most 0.00173 s
migrate --dt 0.002 -o kept.sgy

# CHECK: error: the first argument must be one of migrate|model|velocity|bench
refused
# CHECK: error: unknown option '--oder'
migrate --oder 4
# CHECK: error: --order must be even, not 5
migrate --order 5
# CHECK: error: --order needs a whole number from 2 to 16, not '18'
migrate --order=18
# CHECK: error: --frequency needs a number from 0.1 to 10000, not '15Hz'
migrate --frequency 15Hz
# CHECK: error: --dt needs a value: SECONDS
migrate --dt
# CHECK: error: --wavefield needs one of snapshots|backward, not 'back'
migrate --wavefield back
# CHECK: error: --wavefield backward needs --boundary random
migrate --wavefield backward --boundary absorbing
# CHECK: error: --zfp compresses snapshots, and --wavefield backward keeps none
migrate --wavefield backward --zfp 0.01
# CHECK: error: --steps does not apply to 'migrate'
migrate --steps 10
# CHECK: error: --depth 5000 is below the model, which ends at 1990 m
migrate --depth 5000

# CHECK: error: nothing to write
refused migrate
# CHECK: error: cannot write absent/a.png: No such file or directory
migrate -o absent/a.png
# CHECK: error: cannot write folder.png: Is a directory
migrate -o folder.png
# CHECK: error: a.jpg: an output's name must end in
migrate -o a.jpg
# CHECK: error: ./kept.sgy is an input, so it cannot be an output too
migrate --velocity kept.sgy -o ./kept.sgy
# CHECK: error: a.sgy: a SEG-Y trace holds at most 32767 samples, not 40000
migrate --nx 8 --nz 40000 -o a.sgy

# CHECK: error: cannot read absent.sgy: No such file or directory
migrate --velocity absent.sgy
# CHECK: error: stub.sgy is truncated or is not SEG-Y
migrate --velocity stub.sgy
# CHECK: error: bare.sgy is truncated: it has no traces
migrate --velocity bare.sgy
# CHECK: error: integers.sgy has sample format 2
migrate --velocity integers.sgy
# CHECK: error: length.sgy is inconsistent: trace 5 has 57 samples, and the file's header says 56
migrate --velocity length.sgy
# CHECK: error: gap.sgy is inconsistent: trace {{[0-9]+}} is at x =
migrate --velocity gap.sgy
# CHECK: error: unplaced-model.sgy: the traces have no x coordinates that increase; give their spacing with --dx
migrate --velocity unplaced-model.sgy
# CHECK: error: zero.sgy: sample 3 of trace 2 is 0, which is not a velocity
migrate --velocity zero.sgy

# CHECK: error: cut.sgy is truncated or inconsistent: it does not hold a whole number of traces
migrate --shots cut.sgy
# CHECK: error: short.sgy is truncated: its last shot has 71 of 72 traces
migrate --shots short.sgy
# CHECK: error: nan.sgy: sample 3 of trace 216 is not a finite number
migrate --shots nan.sgy
# CHECK: error: model.sgy holds no shots
migrate --shots model.sgy
# CHECK: error: foreign-shots.sgy: shot 1 has a source at x = 500118.3{{.*}}, outside the model (x = 0 to 710 m
migrate --velocity model.sgy --shots foreign-shots.sgy
