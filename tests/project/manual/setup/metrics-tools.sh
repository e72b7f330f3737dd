#!/bin/sh
# A history to compare with.
git init -q
git add .
git -c user.name=a -c user.email=a@b commit -qm a
git update-ref refs/remotes/origin/develop HEAD
