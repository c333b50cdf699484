#!/bin/sh
# A host compiler that writes half an object, and then has accc told to stop.
case " $* " in
*" -E "*) exec cc "$@" ;;
esac
for output; do :; done
echo partial >"$output"
kill -TERM "$PPID"
exec sleep 60
