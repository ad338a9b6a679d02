#!/bin/sh
# Makes ./configure in a git checkout. A release tarball already has it.
exec autoreconf --install "$(dirname "$0")"
