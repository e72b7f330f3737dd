#!/bin/sh
# A log, a library and the results of a tuning.
cp -R "$1"/tests/bench/logic/. .
