# Sourced by the other scripts, from the project's root.

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

find_python() {
    for name in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Peer Revenue needs Python 3.11 or later, and none was found." \
        "Install one, or name yours: PYTHON=/path/to/python $0"
}

make_venv() {
    python=$(find_python) || exit 1
    rm -rf .venv
    if ! output=$("$python" -m venv .venv 2>&1); then
        rm -rf .venv
        fail "$output" "" "Python could not make a virtual environment in .venv." \
            "On Debian or Ubuntu, run: sudo apt install python3-venv" \
            "Otherwise, check that you can write to $PWD. Then run $0 again."
    fi
}

# Makes .venv hold requirements/$1.txt. Once it does, this touches no network.
prepare() {
    stamp=".venv/installed-$1"
    wanted=$(pwd -P | cat - pyproject.toml "requirements/$1.txt" | cksum)
    if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && .venv/bin/python -c '' 2>/dev/null; then
        return
    fi
    .venv/bin/python -m pip --version >/dev/null 2>&1 || make_venv
    echo "Installing Peer Revenue's dependencies in .venv. This happens once, and takes a minute." >&2
    install="-m pip install --disable-pip-version-check --no-input --no-deps"
    if ! {
        .venv/bin/python $install --require-hashes -r "requirements/$1.txt" &&
            .venv/bin/python $install --no-index --no-build-isolation --editable .
    } >.venv/install.log 2>&1; then
        fail "$(tail -n 5 .venv/install.log)" "" "The install failed; .venv/install.log has the details." \
            "Check your connection, and any proxy or package index that pip needs. Then run $0 again."
    fi
    echo "$wanted" >"$stamp"
}
