#!/usr/bin/env bash
# Every check, on a clean Debian or Ubuntu machine. Arguments, such as --slow, go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# SUMO's system libraries, and a virtual screen for sumo-gui, and a browser for the replay page.
packages=(libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1 libgl1-mesa-dri xvfb xauth)
command -v chromium >/dev/null || packages+=(chromium)
install_packages() {
    dpkg -s "${packages[@]}" >/dev/null 2>&1 && return
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}
install_packages &
installing=$!

COSIM_CACHE=$(mktemp -d)
export COSIM_CACHE
trap 'rm -rf "$COSIM_CACHE"' EXIT

python3 scripts/bootstrap.py test --version  # which installs
wait $installing
scripts/check_wheel.sh &
checking_wheel=$!
python3 scripts/bootstrap.py lint
.venv/bin/hadolint Dockerfile
wait $checking_wheel
python3 scripts/bootstrap.py test "$@"
