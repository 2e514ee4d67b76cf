# Sourced by the other scripts: `prepare EXTRAS` makes .venv in the checkout, installs the package
# there with those extras unless it is up to date, and puts it on PATH.

TEST_EXTRAS=test,ja,libsvm,thundersvm,structures,beam,plots

prepare() {
    cd "$(dirname "${BASH_SOURCE[0]}")/.."
    # pip arrives last, so a half-made .venv is made again.
    if [ ! -e .venv/bin/pip ] && [ ! -e .venv/Scripts/pip.exe ]; then
        local python
        for python in ${PYTHON:-} python3 python python3.14 python3.13 python3.12 python3.11 ""; do
            if [ -z "$python" ]; then
                echo "chemextract needs Python 3.11 or later; install it, or set PYTHON." >&2
                exit 2
            fi
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        "$python" -m venv .venv
    fi
    # Scripts/ is where Windows keeps them.
    export PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
    local stamp=".venv/installed-${1:-base}"
    if ! cmp -s setup.py "$stamp"; then
        echo "Installing into .venv (once)..." >&2
        python -m pip install --quiet --editable ".${1:+[$1]}" >&2
        cp setup.py "$stamp"
    fi
}
