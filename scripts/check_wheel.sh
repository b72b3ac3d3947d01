#!/usr/bin/env bash
# Build the sdist, then the wheel from it, and run the demo from a read-only install elsewhere.
# The dependencies are those of .venv, which scripts/bootstrap.py makes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$root/.venv/bin/python
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

"$python" -m build --outdir "$work/dist" "$root" >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
"$python" -m pip install -q --no-deps --target "$work/site" "$work"/dist/*.whl
test -e "$work/site/cosim/py.typed" -a -e "$work/site/cosim_agents/py.typed"
chmod -R a-w "$work/site"
before=$(find "$work/site" | sort)

mkdir "$work/elsewhere" && cd "$work/elsewhere"
dependencies=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
# -S skips .venv's link to the checkout, so nothing can be found there by accident.
PYTHONPATH=$work/site:$dependencies "$python" -S -m cosim.cli demo
test "$before" = "$(find "$work/site" | sort)"
echo "The wheel works."
