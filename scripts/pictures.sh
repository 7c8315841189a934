#!/usr/bin/env bash
# Renders each example's thumbnail with the given dsc. Enough frames run for history to build up.
set -euo pipefail
dsc=$1
for folder in www/examples/*/; do
    echo "$folder"
    "$dsc" render "$folder"*.dsp --size 400x225 --frames 90 --out "${folder}thumbnail.png"
done
