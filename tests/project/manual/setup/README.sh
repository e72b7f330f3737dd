#!/bin/sh
# The same checkout as the tutorial's.
sh -e "$1"/tests/project/manual/setup/tutorial.sh
