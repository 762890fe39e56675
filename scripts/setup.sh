#!/usr/bin/env bash
# Install missing dependencies. scripts/play and scripts/test source this file.
# Run directly, it installs the Python environment with the named extras:
#     scripts/setup.sh models

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Earlier versions find no Python 3.15, or download a pre-release.
MIN_UV_VERSION=0.13
GAME_PROGRAMS="pokerth,pokerth_client"
# The game ships no font for its Chinese and Japanese captions. xvfb-run requires xauth.
PLAY_PACKAGES=(
    "$GAME_PROGRAMS:pokerth" "$GAME_PROGRAMS:fonts-wqy-microhei"
    Xvfb:xvfb Xvfb:xauth openbox:openbox wmctrl:wmctrl xdotool:xdotool
)

print_message() { echo "pokerbot: $*" >&2; }

# Succeed if any program in a comma-separated list is installed.
has_program() {
    local program
    for program in ${1//,/ }; do
        PATH=$PATH:/usr/games command -v "$program" >/dev/null && return
    done
    return 1
}

install_packages() {
    local sudo=()
    has_program apt-get || { print_message "install these with your package manager: $*"; exit 1; }
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || { print_message "sudo is missing; as root, run: apt-get install $*"; exit 1; }
        sudo=(sudo)
    fi
    print_message "installing the packages $*"
    "${sudo[@]}" apt-get update -qq >&2 || print_message "some package lists could not be updated"
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Each argument is PROGRAMS:PACKAGE. Install PACKAGE unless one of PROGRAMS is installed.
ensure_programs() {
    local pair missing_packages=()
    for pair in "$@"; do has_program "${pair%%:*}" || missing_packages+=("${pair##*:}"); done
    [ ${#missing_packages[@]} = 0 ] || install_packages "${missing_packages[@]}"
}

is_supported_uv() {
    local version
    read -r _ version _ < <("$1" --version 2>/dev/null) &&
        printf '%s\n' "$MIN_UV_VERSION" "$version" | sort --version-sort --check=quiet
}

# Set $uv to a uv of at least MIN_UV_VERSION, installing one into .tools if necessary.
ensure_uv() {
    for uv in uv "$root/.tools/bin/uv"; do is_supported_uv "$uv" && return; done
    # Outside the checkout, so that pyenv does not require the version in .python-version.
    (
        cd /
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
        print_message "installing uv $MIN_UV_VERSION or later into $root/.tools"
        python3 -m venv --clear "$root/.tools"
        "$root/.tools/bin/pip" install --quiet "uv>=$MIN_UV_VERSION" >&2
    )
}

# Set $python to a final release of the version in .python-version, downloading one if necessary.
ensure_python() {
    local version
    version=$(<"$root/.python-version")
    python=$("$uv" python find --project "$root" "$version" 2>/dev/null) &&
        "$python" -c 'import sys; sys.exit(sys.version_info.releaselevel != "final")' && return
    print_message "downloading Python $version into $("$uv" python dir)"
    "$uv" python install --upgrade --no-bin "$version" >&2
    python=$("$uv" python find --system --managed-python "$version")
}

# Install the project into .venv, keeping what is there. Arguments go to `uv sync`.
sync_environment() {
    local uv python
    ensure_uv
    ensure_python
    print_message "installing the Python environment into $root/.venv"
    UV_PROJECT_ENVIRONMENT=$root/.venv \
        "$uv" sync --quiet --inexact --project "$root" --python "$python" "$@" >&2
    # uv compiles only the dependencies, since the project itself is installed as editable.
    "$root/.venv/bin/python" -m compileall -q "$root/agent"
}

# Run sync_environment with the arguments after NAME, unless NAME's stamp file is current.
ensure_environment() {
    local stamp_file=$root/.venv/.ready-for-$1
    shift
    [ "$stamp_file" -nt "$root/pyproject.toml" ] && [ "$stamp_file" -nt "$root/.python-version" ] &&
        [ "$(<"$stamp_file")" = "$root" ] && [ -x "$root/.venv/bin/python" ] && return
    sync_environment "$@"
    echo "$root" >"$stamp_file"
}

if [ "${BASH_SOURCE[0]}" = "$0" ]; then
    set -euo pipefail
    sync_environment --no-dev "${@/#/--extra=}"
fi
