#!/bin/sh
# An installed hipBLASLt.
ln -s "$ROCSMITH_HIPBLASLT" library
