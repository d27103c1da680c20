#!/bin/sh
# For `meson dist`: puts the chart libraries into the source archive, which then builds without npm.
set -eu
mkdir -p "$MESON_DIST_ROOT/web/vendor"
python3 -B "$MESON_SOURCE_ROOT/src/report/vendor.py" | while read -r library; do
    cp "$library" "$MESON_DIST_ROOT/web/vendor/"
done
