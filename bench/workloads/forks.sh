#!/bin/sh
# Starts that many short processes.
left=$1
while [ "$left" -gt 0 ]; do
	/bin/true
	left=$((left - 1))
done
