#!/bin/sh
# Installs what a sidecar with the named detector needs into the `python` on the PATH. Further words go to pip.
set -eu
cd "$(dirname "$0")/.."
case "${1:-}" in
owlvit) constraints=constraints.txt project=. ;;
groundingdino) constraints=constraints-dino.txt project=".[dino]" ;;
*)
    echo "unknown detector '${1:-}'; use owlvit or groundingdino" >&2
    exit 2
    ;;
esac
shift
exec python -m pip install --disable-pip-version-check -c "$constraints" "$project" "$@"
