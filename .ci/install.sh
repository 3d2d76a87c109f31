# shellcheck shell=sh
# Functions that install what a check needs. Source this file from the top folder.

apt_install() {
    [ "$(id -u)" -eq 0 ] && sudo="" || sudo="sudo"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need COMMAND PACKAGE...: installs the Debian packages unless the command exists.
need() {
    command -v "$1" >/dev/null || { shift; apt_install "$@"; }
}

# Puts ruff and mypy on the PATH.
need_python_linters() {
    need python3 python3
    linters="$PWD/target/python-linters"
    if [ ! -x "$linters/bin/mypy" ]; then
        python3 -c "import ensurepip" 2>/dev/null || apt_install python3-venv
        python3 -m venv "$linters"
        "$linters/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
    fi
    PATH="$linters/bin:$PATH"
    export RUFF_NO_CACHE=true MYPY_CACHE_DIR="$linters/cache" PYTHONDONTWRITEBYTECODE=1
}

# lint_python LINE_LENGTH PATH...
lint_python() {
    ruff check --select E,F,W,I,B,UP --line-length "$@" &&
        ruff format --check --line-length "$@"
}
