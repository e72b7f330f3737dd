#!/bin/sh
# The reader's checkout, from which git restores a file.
git init -q
git add .
