#!/usr/bin/env bash
# Prints the files that hold translatable text, which is what po/POTFILES must list.
set -euo pipefail
cd "$(dirname -- "${BASH_SOURCE[0]}")/.."
git grep --untracked -lE '\b(_|N_|C_|NC_|ngettext|g_dngettext)\(|translatable="(yes|true|1)"' \
    -- engine app ui resources | LC_ALL=C sort
