#!/bin/sh
# Lints this folder, which needs no Docker engine.
set -eu
cd "$(dirname "$0")"
bin=../.venv/bin
"$bin/check-jsonschema" --quiet --builtin-schema vendor.compose-spec compose.*.yaml
if [ "$(uname -m)" = x86_64 ]; then # where the `dev` extra has them
    "$bin/shellcheck" ./*.sh
    "$bin/hadolint" ./*Dockerfile
fi
