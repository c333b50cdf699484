#!/bin/sh
# A host compiler that cannot link objects into an object.
for word; do
    [ "$word" = -r ] && exit 1
done
exec cc "$@"
